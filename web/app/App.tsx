import type { ReactNode } from "react";
import { I18nProvider } from "react-aria-components";
import { FileDrop } from "../manifests/FileDrop.tsx";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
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
        <ErrorBoundary what="The page">
          <TopBar />
          <Layout />
          <Dialogs />
          <FileDrop />
          <Notices />
        </ErrorBoundary>
      </div>
    </I18nProvider>
  );
}
