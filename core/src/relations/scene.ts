import type { Catalog } from "../kinds/catalog.ts";
import { type GroupKind, kindId } from "../kinds/kind.ts";
import { remember } from "../value/remember.ts";
import { type Mapping, mappingAt, textAt } from "../value/value.ts";
import { createSelection, readSelections, type Selection } from "./selections.ts";
import { readTargets, type Target } from "./targets.ts";

/** An object of the input, with its value at some stage of the rules. */
export interface Member {
  readonly manifest: GroupKind;
  readonly value: Mapping;
  /** An earlier value with the same selectors, whose reading may be cached. */
  readonly sameSelectorsAs?: Mapping;
}

/** One state of a release: who selects, and what can be selected. Both are by position, and empty at a gap. */
export interface Scene {
  readonly size: number;
  selectionsOf(owner: number): readonly Selection[];
  targetsOf(owner: number): readonly Target[];
}

export interface Setting {
  readonly catalog: Catalog;
  /** The release namespace. */
  readonly namespace: string | undefined;
  /** The labels of namespaces, by name. Scenes that share them show a relabelled namespace once, not once per pod. */
  readonly namespaceLabels: ReadonlyMap<string, Mapping | undefined>;
}

const cachedSelections = remember((value: Mapping, { group, kind }: GroupKind, catalog: Catalog, namespace: string) =>
  readSelections({ group, kind, value }, catalog, namespace),
);

const cachedTargets = remember(
  (
    value: Mapping,
    { group, kind }: GroupKind,
    catalog: Catalog,
    owner: number,
    namespace: string,
    namespaceLabels: Mapping | undefined,
  ) => readTargets({ group, kind, value }, catalog, { owner, namespace, namespaceLabels }),
);

function nameOf(value: Mapping): string {
  return textAt(value, ["metadata", "name"]) ?? "";
}

export function createSetting(members: readonly Member[], catalog: Catalog, namespace: string | undefined): Setting {
  const namespaces = members.filter(({ manifest }) => manifest.kind === "Namespace" && manifest.group === "");
  const labels = namespaces.map(({ value }) => [nameOf(value), mappingAt(value, ["metadata", "labels"])] as const);
  return { catalog, namespace, namespaceLabels: new Map(labels) };
}

export function createScene(members: readonly (Member | undefined)[], setting: Setting): Scene {
  const { catalog, namespaceLabels } = setting;
  const namespaceOf = ({ value }: Member): string =>
    textAt(value, ["metadata", "namespace"]) || setting.namespace || "default";
  const selectionsIn = (member: Member | undefined): readonly Selection[] =>
    member
      ? cachedSelections(member.sameSelectorsAs ?? member.value, member.manifest, catalog, namespaceOf(member))
      : [];

  let services: Map<string, Member> | undefined;
  const withService = (selection: Selection): Selection => {
    if (selection.behindService === undefined) return selection;
    services ??= new Map(
      members.flatMap((member) =>
        member && kindId(member.manifest) === "Service.core"
          ? [[`${namespaceOf(member)}/${nameOf(member.value)}`, member]]
          : [],
      ),
    );
    const behind = selectionsIn(services.get(selection.behindService))[0]?.alternatives[0];
    const alternatives = behind ? selection.alternatives.map((selector) => [...selector, ...behind]) : [];
    return createSelection(selection.relation, selection.path, alternatives);
  };

  return {
    size: members.length,
    selectionsOf(owner) {
      const selections = selectionsIn(members[owner]);
      return selections.some(({ behindService }) => behindService) ? selections.map(withService) : selections;
    },
    targetsOf(owner) {
      const member = members[owner];
      if (!member) return [];
      const namespace = namespaceOf(member);
      return cachedTargets(member.value, member.manifest, catalog, owner, namespace, namespaceLabels.get(namespace));
    },
  };
}

export function allTargets(scene: Scene): Target[] {
  return Array.from({ length: scene.size }, (_, owner) => scene.targetsOf(owner)).flat();
}
