import { CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import { code, count } from "#core/findings/index.ts";
import { usePreview } from "../engine/preview.ts";
import { resetReview } from "../state/review.ts";
import { showPane } from "../state/view.ts";
import { updateInput } from "../state/workspace.ts";
import { Chip } from "../ui/Chip.tsx";
import { Prose } from "../ui/Prose.tsx";
import { TONE_ICONS } from "../ui/tone.ts";
import type { ReleaseOverview } from "../worker/repository/worker.ts";
import styles from "./repository.module.css";

interface ReleaseListProps {
  readonly releases: readonly ReleaseOverview[];
  /** A part of a release's name, chart or file. */
  readonly filter: string;
  /** Its counts are from before the last edit. */
  readonly isStale: boolean;
}

/** Those that were not checked have nothing to review, and come last. */
export function ReleaseList({ releases, filter, isStale }: ReleaseListProps): ReactNode {
  const wanted = filter.trim().toLowerCase();
  const shown = releases
    .filter(({ id, chart, file }) => [id, chart?.name, file].some((text) => text?.toLowerCase().includes(wanted)))
    .sort((a, b) => Number(b.checked) - Number(a.checked));
  if (wanted && shown.length === 0) {
    return (
      <p className={styles.empty}>
        <Prose text={`No release has ${code(wanted)} in its name, chart or file.`} />
      </p>
    );
  }
  return (
    <ul aria-label="Releases" className={styles.releases} data-stale={isStale}>
      {shown.map((release) => (
        <ReleaseRow key={release.id} release={release} />
      ))}
    </ul>
  );
}

function ReleaseRow({ release }: { readonly release: ReleaseOverview }): ReactNode {
  const { id, key, kind, chart, file, line, checked, objects, changed } = release;
  const isShown = usePreview((preview) => preview.shownRelease?.id === id);
  function show(): void {
    resetReview();
    updateInput("repository", { shownRelease: key });
    showPane("preview");
  }
  return (
    <li>
      <button type="button" className={styles.release} aria-current={isShown} title={`${file}:${line}`} onClick={show}>
        <span className={styles.name}>
          {id} <small>{chart ? `${chart.name} ${chart.version}` : kind}</small>
        </span>{" "}
        {(["error", "warning"] as const).map(
          (severity) =>
            release[severity] > 0 && (
              <Chip key={severity} tone={severity} icon={TONE_ICONS[severity]}>
                {count(release[severity], severity)}
              </Chip>
            ),
        )}{" "}
        {checked ? (
          <span className={styles.count}>{`${changed} of ${objects} change`}</span>
        ) : (
          <Chip icon={CircleDashed}>not checked</Chip>
        )}
      </button>
    </li>
  );
}
