import { create } from "zustand";
import { usePreferences } from "./preferences.ts";

/** The theme in force, with "system" resolved. */
export const useTheme = create<"light" | "dark">(() => "light");

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function systemTheme(): "light" | "dark" {
  return systemIsDark.matches ? "dark" : "light";
}

export function followTheme(): void {
  const apply = (): void => {
    const chosen = usePreferences.getState().theme;
    const theme = chosen === "system" ? systemTheme() : chosen;
    document.documentElement.dataset.theme = theme;
    useTheme.setState(theme, true);
  };
  usePreferences.subscribe(apply);
  systemIsDark.addEventListener("change", apply);
  apply();
}

/** Switching back to the system's theme means following the system again. */
export function toggleTheme(): void {
  const theme = useTheme.getState() === "dark" ? "light" : "dark";
  usePreferences.setState({ theme: theme === systemTheme() ? "system" : theme });
}
