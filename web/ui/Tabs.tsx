import type { ReactNode } from "react";
import { Tabs as AriaTabs, Tab, TabList, TabPanel } from "react-aria-components";
import type { ChoiceProps } from "./Segmented.tsx";
import styles from "./Tabs.module.css";

/** The children are the selected tab's panel, a column that takes the rest of the height. */
export function Tabs<T extends string>(props: ChoiceProps<T> & { readonly children: ReactNode }): ReactNode {
  const { label, options, value, onChange, className = "", children } = props;
  return (
    <AriaTabs
      className={`${styles.column} ${className}`}
      selectedKey={value}
      onSelectionChange={(key) => onChange(options.find((option) => option.value === key)?.value ?? value)}
    >
      <TabList aria-label={label} className={styles.list}>
        {options.map((option) => (
          <Tab key={option.value} id={option.value} className={styles.tab}>
            {option.label}
          </Tab>
        ))}
      </TabList>
      <TabPanel key={value} id={value} className={styles.column}>
        {children}
      </TabPanel>
    </AriaTabs>
  );
}
