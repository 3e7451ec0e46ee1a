export { type Hunk, reviewObject } from "./hunks.ts";
export type { DiffRow } from "./line-diff.ts";
export { reviewUpgrade, type UpgradeChange, upgradeChanges } from "./upgrade.ts";
