import type { ReactNode } from "react";
import { Tabs as AriaTabs, Tab, TabList, TabPanel } from "react-aria-components";
import { type ChoiceProps, listOf } from "./Segmented.tsx";
import styles from "./Tabs.module.css";

interface TabsProps<T extends string> extends ChoiceProps<T> {
  /** A panel that stays mounted while another tab is selected, so that it keeps its state. */
  readonly kept?: { readonly value: T; readonly panel: ReactNode };
  /** The selected tab's panel, a column that takes the rest of the height. */
  readonly children: ReactNode;
}

export function Tabs<T extends string>(props: TabsProps<T>): ReactNode {
  const { label, options, value, onChange, className = "", kept, children } = props;
  return (
    <AriaTabs
      className={`${styles.column} ${className}`}
      selectedKey={value}
      onSelectionChange={(key) => onChange(key as T)}
    >
      <TabList aria-label={label} className={styles.list}>
        {listOf(options).map((option) => (
          <Tab key={option.value} id={option.value} className={styles.tab}>
            {option.label}
          </Tab>
        ))}
      </TabList>
      {kept && (
        <TabPanel id={kept.value} className={styles.column} shouldForceMount>
          {kept.panel}
        </TabPanel>
      )}
      {value !== kept?.value && (
        <TabPanel key={value} id={value} className={styles.column}>
          {children}
        </TabPanel>
      )}
    </AriaTabs>
  );
}
