import { type ReactNode, useEffect, useMemo } from "react";
import { ruleKey } from "../common/keys.ts";
import { ruleLabel } from "../common/wording.ts";
import { usePreview } from "../engine/preview.ts";
import { setFilter, useReview } from "../state/review.ts";
import { Input, Select } from "../ui/fields.tsx";
import { type Option, Segmented } from "../ui/Segmented.tsx";
import styles from "./PreviewPane.module.css";
import { withEmbedded } from "./rows.ts";

const SCOPES = { changed: "Changed", problems: "Problems", all: "All" };

export function Filters(): ReactNode {
  const { text, scope } = useReview((review) => review.filter);
  return (
    <div className={styles.filters}>
      <Input
        type="search"
        aria-label="Filter objects"
        placeholder="Filter objects"
        value={text}
        onChange={(event) => setFilter({ text: event.target.value })}
      />
      <Segmented label="Show" options={SCOPES} value={scope} onChange={(value) => setFilter({ scope: value })} />
      <KindFilter />
      <RuleFilter />
    </div>
  );
}

function KindFilter(): ReactNode {
  const objects = usePreview((preview) => preview.inventory?.objects);
  const kinds = useMemo(() => [...new Set(withEmbedded(objects ?? []).map(({ kind }) => kind))].sort(), [objects]);
  return <Choice by="kind" options={kinds.map((kind) => ({ value: kind, label: kind }))} />;
}

function RuleFilter(): ReactNode {
  const rules = usePreview((preview) => preview.rules);
  return <Choice by="rule" options={rules.map((rule) => ({ value: ruleKey(rule.address), label: ruleLabel(rule) }))} />;
}

function Choice({ by, options }: { readonly by: "kind" | "rule"; readonly options: Option<string>[] }): ReactNode {
  const value = useReview((review) => review.filter[by]);
  const isGone = value !== "" && !options.some((option) => option.value === value);
  useEffect(() => {
    if (isGone) setFilter({ [by]: "" });
  }, [isGone, by]);
  return (
    <Select
      label={`Filter by ${by}`}
      options={[{ value: "", label: `All ${by}s` }, ...options]}
      value={value}
      onChange={(chosen) => setFilter({ [by]: chosen })}
    />
  );
}
