import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Layer } from "#core/rules/index.ts";
import { Button } from "../ui/Button.tsx";
import { MenuItem } from "../ui/Menu.tsx";
import { addRule } from "./actions.ts";
import { useDropTarget } from "./drag.ts";
import { Heading } from "./Heading.tsx";
import { RuleCard, type RuleStatus } from "./RuleCard.tsx";
import styles from "./RuleForm.module.css";
import { DraftOwner } from "./rule-ids.ts";

interface LayerSectionProps {
  readonly layer: Layer;
  readonly index: number;
  /** By each rule's `order`. */
  readonly statuses: ReadonlyMap<number, RuleStatus>;
  readonly ids: readonly string[];
}

export function LayerSection({ layer, index, statuses, ids }: LayerSectionProps): ReactNode {
  const drop = useDropTarget({ layer: index });
  const isWritten = layer.address.path.length > 0;
  const add = (): void => addRule({ name: "New rule" }, "name", index);
  const menu = (
    <MenuItem icon={Plus} onAction={add}>
      Add a rule to this layer
    </MenuItem>
  );

  return (
    <fieldset
      className={styles.layer}
      aria-label={isWritten ? `Layer ${layer.title ?? layer.name.slice(1)}` : undefined}
      {...drop}
    >
      {isWritten && (
        <div className={styles.layerHeading}>
          <Heading part={layer} at={{ layer: index }} menu={menu}>
            <span className={styles.aside}>layer {index + 1}</span>
          </Heading>
        </div>
      )}
      {layer.rules.map((rule, position) => (
        <DraftOwner key={position} value={ids[rule.order] ?? ""}>
          <RuleCard
            rule={rule}
            at={{ layer: index, rule: position }}
            isOn={layer.enabled && rule.enabled}
            status={statuses.get(rule.order)}
          />
        </DraftOwner>
      ))}
      {isWritten && layer.rules.length === 0 && (
        <Button variant="dashed" icon={Plus} onPress={add}>
          This layer is empty: add a rule, or drag one here
        </Button>
      )}
    </fieldset>
  );
}
