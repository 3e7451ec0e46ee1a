import { getSystemErrorMap } from "node:util";
import { Refusal } from "../src/limits.ts";

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** The cause in the system's words, such as "no such file or directory", without Node's code and call. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const known = "errno" in error && typeof error.errno === "number" && getSystemErrorMap().get(error.errno);
  return known ? known[1] : error.message;
}

/** A system error as "Cannot read x: permission denied.", where `action` is "read x". A `Refusal` stays as it is. */
export function cannot(action: string, error: unknown): Refusal {
  return error instanceof Refusal ? error : new Refusal(`Cannot ${action}: ${causeOf(error)}.`);
}

/** Throws what `cannot` makes of any error of the step. */
export function tryTo<T>(action: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw cannot(action, error);
  }
}
