import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { SourceFile } from "#core/manifest/index.ts";
import { isManifest, isProfile } from "../common/recognize.ts";
import { queryWorker } from "../engine/client.ts";
import { openPicked, readThen } from "../manifests/open.ts";
import { openCharts } from "../manifests/open-chart.ts";
import { replaceWorkspace } from "../state/replace.ts";
import { inputOf, updateInput, useInput } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Command } from "../ui/Code.tsx";
import { download } from "../ui/copy-and-download.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { type Picked, pickFolder } from "../ui/folders.ts";
import type { ValuesAnswer } from "../worker/export/values-queries.ts";
import styles from "./ExportPanel.module.css";
import { Section } from "./ExportPanel.tsx";
import { PasteBox } from "./PasteBox.tsx";
import { setOwnValues } from "./state.ts";

const PROFILE_FILE = "chart.profile.json";

/** Takes what is opened in the Export dialog. Beside a paste, that is its chart, its values file or a profile. */
export function openForValues(picked: Picked | Promise<Picked>): Promise<void> {
  if (inputOf("chart")) return openPicked(picked);
  return readThen(picked, async ({ charts, texts }) => {
    const [text, another] = texts;
    if (charts.length > 0 || !text || another || isManifest(text.text)) {
      openCharts({ charts, texts }, { isOfPaste: true });
    } else if (isProfile(text.text)) await takeProfile(text);
    else setOwnValues(text);
  });
}

async function takeProfile({ text }: SourceFile): Promise<void> {
  await queryWorker("export", "checkProfile", text);
  updateInput("manifests", { profile: text });
}

/** Values for pasted manifests rest on a profile or a guess. Only the chart can prove them. */
export function ChartNeeded({ answer }: { readonly answer: ValuesAnswer }): ReactNode {
  return (
    <>
      <Section title="Verify them with the chart">
        <p>
          Open the chart that rendered these manifests, or drop it here with your values file. The page then finds its
          keys and proves the values by rendering them.
        </p>
        <div className={styles.row}>
          <OpenChartButtons />
        </div>
        <Command text={answer.pullCommand} />
      </Section>
      {answer.hasOwnProfile ? (
        <OwnProfile />
      ) : (
        <details>
          <summary>Use a chart profile instead</summary>
          <div className={`${styles.section} ${styles.opened}`}>
            <Command text={`kubestamp learn CHART > ${PROFILE_FILE}`} />
            <PasteBox what="a chart profile" onText={takeProfile} />
          </div>
        </details>
      )}
    </>
  );
}

export function OpenChartButtons(): ReactNode {
  return (
    <>
      <FileButton multiple onPick={(files) => openForValues({ files, folders: [] })}>
        Open the chart's archive
      </FileButton>
      <Button onPress={() => pickFolder(openForValues)}>Open its folder</Button>
    </>
  );
}

function OwnProfile(): ReactNode {
  const profile = useInput("manifests", (input) => input.profile);
  function forget(): void {
    const input = inputOf("manifests");
    if (input) replaceWorkspace({ input: { ...input, profile: undefined } }, "Forgot your chart profile.");
  }
  return (
    <div className={styles.row}>
      <span className={styles.muted}>The keys come from your profile.</span>
      <Button size="small" icon={Download} onPress={() => download(PROFILE_FILE, profile ?? "")}>
        Save it
      </Button>
      <Button size="small" variant="quiet" onPress={forget}>
        Forget it
      </Button>
    </div>
  );
}
