import { code } from "../../findings/words.ts";

const LONGEST_NAME = 63;
const LONGEST_PREFIX = 253;
const DNS_SEGMENT = /^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?$/;

/** Nearly every key and value is short and valid, and one test settles those. */
const SHORT_VALID_NAME = /^[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?$/;
const SHORT_VALID_KEY = /^(?:[a-z0-9]+(?:(?:\.|-+)[a-z0-9]+)*\/)?[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?$/;

/** Why a text is not a name, as the end of a sentence about it. Undefined if it is one. */
function nameProblem(text: string): string | undefined {
  if (SHORT_VALID_NAME.test(text)) return undefined;
  const stray = /[^\w.-]/u.exec(text)?.[0];
  if (stray !== undefined) {
    return `may hold only letters, digits, \`-\`, \`_\` and \`.\`, and this has ${stray === " " ? "a space" : code(stray)}`;
  }
  if (text.length > LONGEST_NAME) return `may have ${LONGEST_NAME} characters, and this has ${text.length}`;
  return "must start and end with a letter or a digit";
}

/** A sentence on what is wrong with a label's value, if anything. */
export function labelValueProblem(value: string): string | undefined {
  const problem = value === "" ? undefined : nameProblem(value);
  return problem && `A label's value ${problem}.`;
}

/** A sentence on what is wrong with a label's key, if anything. */
export function labelKeyProblem(key: string): string | undefined {
  if (key.length <= LONGEST_NAME && SHORT_VALID_KEY.test(key)) return undefined;
  const parts = key.split("/");
  if (parts.length > 2) return "A key may have one `/` at most.";
  const name = parts.pop() ?? "";
  const [prefix] = parts;
  if (prefix !== undefined) {
    if (prefix.length > LONGEST_PREFIX) {
      return `The part before the \`/\` may have ${LONGEST_PREFIX} characters, and this has ${prefix.length}.`;
    }
    if (!prefix.split(".").every((segment) => DNS_SEGMENT.test(segment))) {
      return "The part before the `/` must be a DNS name in lower case, such as `example.com`.";
    }
  }
  const problem = nameProblem(name);
  return problem && `${prefix === undefined ? "A key" : "The part after the `/`"} ${problem}.`;
}

/** The server puts an annotation's key in lower case before it looks at it. */
export function annotationKeyProblem(key: string): string | undefined {
  return labelKeyProblem(key.toLowerCase());
}
