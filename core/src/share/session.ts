import type { SourceFile } from "../manifest/model.ts";

/** What `kubestamp ui` was given, for the page to start from. */
export interface Session {
  readonly files?: readonly SourceFile[];
  /** One rule file's text. */
  readonly rules?: string;
  readonly namespace?: string;
  /** The profile of the chart that `files` were rendered from, as the text of a profile file. */
  readonly profile?: string;
}

/** The page finds its token in the fragment, as `#session=<token>`, and sends it in a header to `./session`. */
export const SESSION_KEY = "session";
export const SESSION_HEADER = "X-Kubestamp-Token";
