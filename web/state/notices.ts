import { create } from "zustand";

export interface Notice {
  /** May hold `backticks`. */
  readonly message: string;
  readonly tone?: "note" | "warning" | "error";
  readonly action?: { readonly label: string; readonly run: () => void };
  /** A newer notice on the same topic takes the place of the older. The message is the default. */
  readonly topic?: string;
  /** Stays until it is dismissed, as errors always do. */
  readonly sticky?: boolean;
}

const MAX_NOTICES = 4;

export const useNotices = create<readonly Notice[]>(() => []);

export function topicOf(notice: Notice): string {
  return notice.topic ?? notice.message;
}

export function notify(notice: Notice): void {
  dismiss(topicOf(notice));
  useNotices.setState((notices) => [...notices, notice].slice(-MAX_NOTICES), true);
}

export function dismiss(topic: string): void {
  useNotices.setState((notices) => notices.filter((notice) => topicOf(notice) !== topic), true);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** `outcome` says what it means for the user, such as "Nothing was opened". */
export function notifyFailure(outcome: string, error: unknown): void {
  notify({ tone: "error", topic: outcome, message: `${outcome}. ${messageOf(error)}` });
}
