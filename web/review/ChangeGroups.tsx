import { type ReactNode, useMemo, useState } from "react";
import { count } from "#core/findings/index.ts";
import { worstSeverity } from "../common/finding-counts.ts";
import { ruleKey } from "../common/keys.ts";
import { ruleLabel } from "../common/wording.ts";
import { usePreview } from "../engine/preview.ts";
import { useQuery } from "../engine/use-query.ts";
import { showObject, useReview } from "../state/review.ts";
import { showRule } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { Chip, ToggleChip } from "../ui/Chip.tsx";
import { CodeLine } from "../ui/Code.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Prose } from "../ui/Prose.tsx";
import { TONE_ICONS } from "../ui/tone.ts";
import type { ListedObject } from "../worker/overview.ts";
import type { ChangeGroup } from "../worker/review/change-groups.ts";
import styles from "./Card.module.css";
import { CardScroller } from "./CardScroller.tsx";
import { GeneralFindings, useHasGeneralFindings } from "./Findings.tsx";
import { byKind } from "./rows.ts";

interface ShownGroup extends ChangeGroup {
  readonly members: readonly ListedObject[];
}

const SIGNS = { added: "+", changed: "~", removed: "−" } as const;
const MAX_NAMES = 60;

const idOf = (item: ShownGroup | "general"): string => (item === "general" ? item : item.id);

/** The review by change, among the objects that the filters let through. */
export function ChangeGroups({ rows }: { readonly rows: readonly ListedObject[] }): ReactNode {
  const { answer, error } = useQuery("review", "changeGroups");
  const rule = useReview((review) => review.filter.rule);
  const groups = useMemo(() => {
    const byKey = new Map(rows.map((row) => [row.key, row]));
    return answer
      ?.filter((group) => !rule || ruleKey(group.rule.address) === rule)
      .map((group) => ({ ...group, members: byKind(group.objects.flatMap((key) => byKey.get(key) ?? [])) }))
      .filter((group) => group.members.length > 0);
  }, [answer, rows, rule]);
  const hasGeneral = useHasGeneralFindings();
  const items = useMemo(() => [...(hasGeneral ? ["general" as const] : []), ...(groups ?? [])], [hasGeneral, groups]);

  if (error) return <EmptyState title="The changes could not be grouped">{error}</EmptyState>;
  if (groups?.length === 0) {
    return <EmptyState title="None of these objects changes">“By object” shows their findings.</EmptyState>;
  }
  return (
    <CardScroller items={items} keyOf={idOf} estimateHeight={() => 110}>
      {(item) => (item === "general" ? <GeneralFindings /> : <GroupCard group={item} />)}
    </CardScroller>
  );
}

function GroupCard({ group: { type, text, where, rule, members } }: { readonly group: ShownGroup }): ReactNode {
  const [openKind, setOpenKind] = useState<string>();
  const tallies = usePreview((preview) => preview.checks?.byObject);
  const sizes = new Map<string, number>();
  for (const { kind } of members) sizes.set(kind, (sizes.get(kind) ?? 0) + 1);
  const named = members.filter(({ kind }) => kind === openKind);
  const reach = `on ${count(members.length, "object")}`;

  return (
    <article className={styles.card} aria-label={`${text.split("\n", 1)[0]} ${reach}`}>
      <div className={styles.change} data-type={type}>
        <pre>
          <span title={type}>{SIGNS[type]} </span>
          {text.split("\n").map((line, index) => (
            <span key={index}>
              {index > 0 && "\n  "}
              <CodeLine text={line} />
            </span>
          ))}
        </pre>{" "}
        <h3>{reach}</h3>
      </div>
      <div className={styles.details}>
        <span className={styles.muted}>
          <Prose text={where} />, {type} by{" "}
          <Button variant="link" onPress={() => showRule(rule.address)}>
            {ruleLabel(rule)}
          </Button>
        </span>
        <div className={styles.chips}>
          {[...sizes].map(([kind, size]) => (
            <ToggleChip key={kind} isSelected={kind === openKind} onChange={(on) => setOpenKind(on ? kind : undefined)}>
              {kind} {size}
            </ToggleChip>
          ))}
        </div>
        {named.length > 0 && (
          <div className={styles.chips}>
            {named.slice(0, MAX_NAMES).map(({ key, name }) => {
              const worst = worstSeverity(tallies?.get(key));
              return (
                <Chip key={key} tone={worst} icon={worst && TONE_ICONS[worst]} onPress={() => showObject(key)}>
                  {name}
                </Chip>
              );
            })}
            {named.length > MAX_NAMES && <span className={styles.muted}>and {named.length - MAX_NAMES} more</span>}
          </div>
        )}
      </div>
    </article>
  );
}
