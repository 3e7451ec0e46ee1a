import { Download, FilePlus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { SourceFile } from "#core/manifest/index.ts";
import { editableFiles, NO_VALUES, setsValues } from "../common/input.ts";
import { listNames } from "../common/wording.ts";
import { queryWorker } from "../engine/client.ts";
import { useQuery } from "../engine/use-query.ts";
import { notifyFailure } from "../state/notices.ts";
import { updateInput, useInput, useWorkspace } from "../state/workspace.ts";
import { IconButton } from "../ui/Button.tsx";
import { download } from "../ui/copy-and-download.ts";
import { Checkbox, Select } from "../ui/fields.tsx";
import { Menu, MenuItem } from "../ui/Menu.tsx";
import { pickFiles } from "../ui/pick-files.ts";
import { readFiles } from "../ui/read-files.ts";
import styles from "./chart.module.css";
import { openValues } from "./open-values.ts";

interface ValuesFilesProps {
  readonly shown: SourceFile;
  /** With no name, the last file is shown. */
  readonly onShow: (name?: string) => void;
}

/** The bar below the values: which file is shown, and what can be done with the files. */
export function ValuesFiles({ shown, onShow }: ValuesFilesProps): ReactNode {
  const { values = NO_VALUES, savesValues = false } = useInput("chart", (input) => input) ?? {};
  const { files } = values;
  const inChart = useQuery("chart", "fileNames").answer?.otherValues ?? [];

  async function add(reading: Promise<SourceFile[]>): Promise<void> {
    try {
      const added = await reading;
      const kept = editableFiles(useWorkspace.getState().input).filter(({ text }) => text !== "");
      openValues(
        { ...values, files: [...kept, ...added] },
        `Added ${listNames(added)}.${kept.length > 0 ? " Later files win." : ""}`,
      );
      onShow();
    } catch (error) {
      notifyFailure("No values were added", error);
    }
  }

  function remove(): void {
    const others = files.filter((file) => file !== shown);
    openValues({ ...values, files: others }, `Removed ${listNames([shown])}.`);
  }

  const options = files.map(({ name }, index) => ({ value: name, label: `${index + 1} of ${files.length}: ${name}` }));
  return (
    <div className={styles.files}>
      {files.length > 1 ? (
        <Select label="Values file" options={options} value={shown.name} onChange={onShow} />
      ) : (
        <span>{shown.name}</span>
      )}
      {files.length > 1 && <IconButton icon={X} size="small" label={`Remove ${shown.name}`} onPress={remove} />}
      <IconButton
        icon={Download}
        size="small"
        label={`Download ${shown.name}`}
        isDisabled={shown.text === ""}
        onPress={() => download(shown.name, shown.text)}
      />
      <Menu label="Add a file" variant="quiet" size="small" icon={FilePlus}>
        <MenuItem
          description="It wins over the files before it, as with -f."
          onAction={() => pickFiles((picked) => add(readFiles(picked)))}
        >
          Open a values file…
        </MenuItem>
        {inChart.map((name) => (
          <MenuItem key={name} description="From the chart" onAction={() => add(readFromChart(name))}>
            {pathInChart(name)}
          </MenuItem>
        ))}
      </Menu>
      {/* Values files in the chart count as the user's. */}
      {(inChart.length > 0 || setsValues(values)) && (
        <span
          className={styles.save}
          title="Values can hold passwords, so they outlast this tab only if you tick this."
        >
          <Checkbox checked={savesValues} onChange={(checked) => updateInput("chart", { savesValues: checked })}>
            Keep for later visits
          </Checkbox>
        </span>
      )}
    </div>
  );
}

function pathInChart(name: string): string {
  return name.slice(name.indexOf("/") + 1);
}

async function readFromChart(name: string): Promise<SourceFile[]> {
  const { text } = await queryWorker("chart", "file", name);
  return [{ name: pathInChart(name), text }];
}
