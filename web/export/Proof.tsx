import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { SourceFile } from "#core/manifest/model.ts";
import { ask } from "../engine/client.ts";
import { useQuery } from "../engine/use-query.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Command } from "../ui/Code.tsx";
import { Prose } from "../ui/Prose.tsx";
import { download } from "../ui/transfer.ts";
import { takeChartValues, takeProfile } from "./chart-files.ts";
import { PasteBox } from "./PasteBox.tsx";
import styles from "./Sheet.module.css";
import { Section } from "./Sheet.tsx";
import { useEvidence, useExport } from "./state.ts";
import type { ValuesAnswer } from "./values-queries.ts";

const PROFILE_FILE = "chart.profile.json";

/** The ways from guessed to learned to verified. The next one stands open. */
export function Proof({ answer }: { readonly answer: ValuesAnswer }): ReactNode {
  const chartValues = useExport((state) => state.chartValues);
  if (answer.chart === undefined) return <Verify answer={answer} />;
  if (answer.confidence === "guessed") {
    return (
      <>
        <Section title="Learn this chart's keys">
          <Learn />
        </Section>
        <Verify answer={answer} />
        {answer.hasOwnProfile && <OwnProfile />}
      </>
    );
  }
  return (
    <>
      <Verify answer={answer} />
      {answer.hasOwnProfile && <OwnProfile />}
      <details open={chartValues !== undefined && !answer.hasOwnProfile}>
        <summary>Another version, or other values?</summary>
        <div className={`${styles.section} ${styles.opened}`}>
          <Learn />
        </div>
      </details>
    </>
  );
}

function Learn(): ReactNode {
  const chartValues = useExport((state) => state.chartValues);
  return (
    <>
      {chartValues === undefined ? (
        <div className={styles.step}>
          <p>Start with the chart's own values.yaml. It gives a better draft, and a probe to render once:</p>
          <Command text="helm show values CHART" />
          <PasteBox what="the chart's values.yaml" onText={takeChartValues} />
        </div>
      ) : (
        <Probe chartValues={chartValues} />
      )}
      <div className={styles.step}>
        <p>Or have the command line learn them, which also sees into subcharts:</p>
        <Command text={`kubestamp learn CHART > ${PROFILE_FILE}`} />
        <PasteBox what="a chart profile" onText={takeProfile} />
      </div>
    </>
  );
}

function Probe({ chartValues }: { readonly chartValues: string }): ReactNode {
  const { answer, error } = useQuery("export", "probe", chartValues);

  async function learn({ text }: SourceFile): Promise<void> {
    useWorkspace.setState({ profile: await ask("export", "learn", chartValues, text) });
  }

  return (
    <div className={styles.step}>
      <p>
        <Prose text={error ?? "The probe puts a marker in each likely key. Render it, and paste what Helm prints:"} />
      </p>
      <div className={styles.row}>
        {answer && (
          <Button icon={Download} onPress={() => download(answer.name, answer.text)}>
            Download {answer.name}
          </Button>
        )}
        <Button variant="quiet" onPress={() => useExport.setState({ chartValues: undefined, verified: undefined })}>
          Use another values.yaml
        </Button>
      </div>
      {answer && <Command text={answer.command} />}
      <PasteBox what="the probe's render" onText={learn} />
    </div>
  );
}

function Verify({ answer }: { readonly answer: ValuesAnswer }): ReactNode {
  const evidence = useEvidence();
  if (answer.confidence !== "verified" && answer.keys.length === 0) return null;

  async function verify({ text }: SourceFile): Promise<void> {
    useExport.setState({ verified: await ask("export", "verify", evidence, text) });
  }

  return (
    <Section title={answer.confidence === "verified" ? "Verify again" : "Verify these values"}>
      <div className={styles.step}>
        <p>Render the chart as you did before, with these values added. Every object is then compared:</p>
        <Command text={answer.verifyCommand} />
        <PasteBox what="the render with these values" onText={verify} />
      </div>
    </Section>
  );
}

function OwnProfile(): ReactNode {
  const profile = useWorkspace((workspace) => workspace.profile);
  return (
    <div className={styles.row}>
      <span className={styles.muted}>The keys come from your profile.</span>
      <Button size="small" icon={Download} onPress={() => download(PROFILE_FILE, profile ?? "")}>
        Save it
      </Button>
      <Button size="small" variant="quiet" onPress={() => useWorkspace.setState({ profile: undefined })}>
        Forget it
      </Button>
    </div>
  );
}
