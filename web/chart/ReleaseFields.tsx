import { type ReactNode, useId } from "react";
import { usePreview } from "../engine/preview.ts";
import { updateRelease, useInputType, useRelease } from "../state/workspace.ts";
import { Input } from "../ui/fields.tsx";
import styles from "./chart.module.css";

/** The release's name and namespace. An empty field shows what was detected, and typing corrects it. */
export function ReleaseFields({ compact }: { readonly compact?: boolean }): ReactNode {
  return (
    <div className={styles.releaseFields} data-compact={compact}>
      <ReleaseField label={compact ? "Release" : "Release name"} setting="release" field="name" />
      <ReleaseField label={compact ? "Namespace" : "Release namespace"} setting="namespace" field="namespace" />
    </div>
  );
}

interface ReleaseFieldProps {
  readonly label: string;
  readonly setting: "release" | "namespace";
  readonly field: "name" | "namespace";
}

function ReleaseField({ label, setting, field }: ReleaseFieldProps): ReactNode {
  const value = useRelease((input) => input[setting]) ?? "";
  const release = usePreview((preview) => preview.release);
  const id = useId();
  // A chart is rendered with Helm's defaults, which are not a guess.
  const isGuess = useInputType() === "manifests" && release.guessed.includes(field);
  const detected = release[field] && `${release[field]}${isGuess ? " (a guess)" : ""}`;
  return (
    <div>
      <label htmlFor={id}>{label}</label>
      <Input
        id={id}
        mono
        placeholder={detected ?? "unknown"}
        value={value}
        onChange={(event) => updateRelease({ [setting]: event.target.value.trim() })}
      />
    </div>
  );
}
