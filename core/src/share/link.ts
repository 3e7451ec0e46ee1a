import type { SharedInputs } from "./inputs.ts";

/** What a share link holds. The format is `<page>#v1=<base64url of raw deflate of JSON>`. */
export interface LinkPayload extends SharedInputs {
  /** The rule file's text. */
  readonly rules: string;
  /** The manifests as one text. Give `files` instead to keep their names. A link that has `files` has this too. */
  readonly manifests?: string;
}

export const LINK_VERSION = 1;

/** Fixed, so that a local link works for whoever runs kubestamp, and so that the browser finds what it saved. */
export const DEFAULT_PORT = 7826;
export const LOCAL_PAGE = `http://127.0.0.1:${DEFAULT_PORT}/`;

/** The `#v1=` of any version, also as redirectors escape it and as mail encodes it. Its group is the version. */
export const LINK_MARKER = /(?:^|#|%(?:25)?23)v(\d{1,9})(?:=3D|=|%(?:25)?3[Dd])/;

/** Whether a text, such as `location.hash`, is meant as a share link. It may still be damaged. */
export function isLink(text: string): boolean {
  return LINK_MARKER.test(text);
}
