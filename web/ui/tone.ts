import { CircleCheck, CircleX, Info, type LucideIcon, TriangleAlert } from "lucide-react";

/** The severities of findings are among them, so a severity can be passed as a tone. */
export type Tone = "error" | "warning" | "note" | "success" | "accent";

/** Colour is never the only signal. */
export const TONE_ICONS: Record<Tone, LucideIcon> = {
  error: CircleX,
  warning: TriangleAlert,
  note: Info,
  success: CircleCheck,
  accent: Info,
};
