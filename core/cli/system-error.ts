import { getSystemErrorMap } from "node:util";

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** The cause in the system's words, such as "no such file or directory", without Node's code and call. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const known = "errno" in error && typeof error.errno === "number" && getSystemErrorMap().get(error.errno);
  return known ? known[1] : error.message;
}
