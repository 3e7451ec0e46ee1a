import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog.tsx";
import type { Option } from "../ui/Segmented.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { ManifestsTab } from "./ManifestsTab.tsx";
import { RouteTab } from "./RouteTab.tsx";
import { RulesTab } from "./RulesTab.tsx";
import { type ExportTab, useExport } from "./state.ts";
import { Trouble } from "./Trouble.tsx";
import { ValuesTab } from "./ValuesTab.tsx";

const TABS: readonly Option<ExportTab>[] = [
  { value: "values", label: "Helm values" },
  { value: "manifests", label: "Manifests" },
  { value: "post-renderer", label: "Post-renderer" },
  { value: "kustomize", label: "Kustomize" },
  { value: "flux", label: "Flux" },
  { value: "argocd", label: "Argo CD" },
  { value: "rules", label: "Rules" },
];

export function ExportDialog({ onClose }: { readonly onClose: () => void }): ReactNode {
  const tab = useExport((state) => state.tab);
  return (
    <Dialog title="Export" size="wide" onClose={onClose}>
      <Tabs label="What to export" options={TABS} value={tab} onChange={(next) => useExport.setState({ tab: next })}>
        {tab !== "rules" && <Trouble />}
        <Panel tab={tab} />
      </Tabs>
    </Dialog>
  );
}

function Panel({ tab }: { readonly tab: ExportTab }): ReactNode {
  if (tab === "values") return <ValuesTab />;
  if (tab === "manifests") return <ManifestsTab />;
  if (tab === "rules") return <RulesTab />;
  return <RouteTab route={tab} />;
}
