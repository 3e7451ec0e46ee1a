import type { ReactNode } from "react";
import { I18nProvider } from "react-aria-components";
import { FileDrop } from "../manifests/FileDrop.tsx";
import { Boundary } from "../ui/Boundary.tsx";
import styles from "./App.module.css";
import { Dialogs } from "./Dialogs.tsx";
import { Layout } from "./Layout.tsx";
import { Notices } from "./Notices.tsx";
import { useShortcuts } from "./shortcuts.ts";
import { TopBar } from "./TopBar.tsx";

export function App(): ReactNode {
  useShortcuts();
  return (
    <I18nProvider locale="en-US">
      <div className={styles.app}>
        <Boundary what="The page">
          <TopBar />
          <Layout />
          <Dialogs />
          <FileDrop />
          <Notices />
        </Boundary>
      </div>
    </I18nProvider>
  );
}
