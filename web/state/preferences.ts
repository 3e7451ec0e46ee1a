import { create } from "zustand";
import { createJSONStorage, persist, type StateStorage } from "zustand/middleware";

export interface Preferences {
  readonly theme: "system" | "light" | "dark";
  readonly diffStyle: "unified" | "split";
  readonly rulesAs: "form" | "yaml";
  /** Shortcuts without a modifier get in the way of speech input and some screen readers. */
  readonly singleKeys: boolean;
}

const DEFAULTS: Preferences = { theme: "system", diffStyle: "unified", rulesAs: "form", singleKeys: true };

/** Losing a preference is not worth a notice, so full or blocked storage is passed over. */
function quietly<T>(access: () => T): T | null {
  try {
    return access();
  } catch {
    return null;
  }
}

const storage: StateStorage = {
  getItem: (key) => quietly(() => localStorage.getItem(key)),
  setItem: (key, value) => quietly(() => localStorage.setItem(key, value)),
  removeItem: (key) => quietly(() => localStorage.removeItem(key)),
};

export const usePreferences = create<Preferences>()(
  persist(() => DEFAULTS, { name: "kubestamp.preferences", version: 1, storage: createJSONStorage(() => storage) }),
);
