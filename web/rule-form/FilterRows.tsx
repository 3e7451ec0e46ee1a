import { Plus } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Button as PlainButton } from "react-aria-components";
import type { Rule } from "#core/rules/index.ts";
import { Button } from "../ui/Button.tsx";
import { Chip } from "../ui/Chip.tsx";
import {
  addFilterItem,
  type FilterAddress,
  type FilterKey,
  removeFilterItem,
  replaceFilterItem,
} from "./edits/filters.ts";
import { setEmbedded } from "./edits/options.ts";
import { FILTER_KEYS, FilterPicker, type Pick } from "./FilterPicker.tsx";
import { Row } from "./Row.tsx";
import { edit } from "./rule-text.ts";
import styles from "./Token.module.css";
import { Token } from "./Token.tsx";

interface FilterRowsProps {
  readonly rule: Rule;
  /** How many objects each item of `kinds` stands for. */
  readonly kindCounts: ReadonlyMap<string, number> | undefined;
}

/** A row for each filter. All of a row must hold, and any row may. */
export function FilterRows({ rule, kindCounts }: FilterRowsProps): ReactNode {
  const addresses: FilterAddress[] = [
    ...(rule.match.length > 0 ? rule.match : [{}]).map((_, position) => ({ rule, side: "match" as const, position })),
    ...rule.exclude.map((_, position) => ({ rule, side: "exclude" as const, position })),
  ];
  return addresses.map((address) => (
    <Row key={`${address.side} ${address.position}`} title={titleOf(address)}>
      {!rule[address.side][address.position]?.kinds && <Chip tone="accent">all kinds</Chip>}
      {FILTER_KEYS.map(({ value, word }) => (
        <Fragment key={value}>
          {word && rule[address.side][address.position]?.[value] && <span className={styles.word}>{word}</span>}
          <Items address={address} filterKey={value} counts={value === "kinds" ? kindCounts : undefined} />
        </Fragment>
      ))}
      <AddFilter address={address} start="kinds" label="kind" />
      <AddFilter address={address} start="names" label="filter" />
    </Row>
  ));
}

interface AddFilterProps {
  readonly address: FilterAddress;
  readonly start: FilterKey;
  readonly label: string;
  readonly variant?: "dashed" | "quiet";
}

export function AddFilter({ address, start, label, variant = "dashed" }: AddFilterProps): ReactNode {
  function add({ into, key, item, onlyEmbedded }: Pick): void {
    const reach = onlyEmbedded && into.side === "match" ? setEmbedded(address.rule, true) : [];
    edit((written) => [...addFilterItem(written, into, key, item), ...reach]);
  }
  return (
    <FilterPicker address={address} start={start} onPick={add}>
      <Button variant={variant} size="small" icon={Plus} aria-label={`Add ${label}`}>
        {label}
      </Button>
    </FilterPicker>
  );
}

interface ItemsProps {
  readonly address: FilterAddress;
  readonly filterKey: FilterKey;
  readonly counts: ReadonlyMap<string, number> | undefined;
}

function Items({ address, filterKey, counts }: ItemsProps): ReactNode {
  return address.rule[address.side][address.position]?.[filterKey]?.map((item, index) => (
    <Token
      key={index}
      name={item}
      onRemove={() => edit((written) => removeFilterItem(written, address, filterKey, index))}
    >
      <FilterPicker
        address={address}
        start={filterKey}
        replaces={item}
        onPick={(pick) => edit((written) => replaceFilterItem(written, address, filterKey, index, pick.item))}
      >
        <PlainButton className={styles.text}>
          {item} {counts?.has(item) && <span className={styles.count}>{counts.get(item)}</span>}
        </PlainButton>
      </FilterPicker>
    </Token>
  ));
}

function titleOf({ side, position }: FilterAddress): string {
  if (side === "exclude") return "Except";
  return position === 0 ? "Match" : "Or";
}
