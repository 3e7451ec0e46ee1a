/** A message to the worker leaves out what that holds already, so that a keystroke does not copy megabytes. */

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function mapFields(value: unknown, held: unknown, map: (field: unknown, held: unknown) => unknown): unknown {
  if (!isRecord(value) || !isRecord(held)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, map(field, held[key])]));
}

/** Puts null, which no input holds, in the place of each part that has not changed. */
export function withoutHeld(value: unknown, held: unknown): unknown {
  return value === held ? null : mapFields(value, held, withoutHeld);
}

/** Those parts stay the very same objects, so caches still know them. */
export function withHeld(sent: unknown, held: unknown): unknown {
  return sent === null ? held : mapFields(sent, held, withHeld);
}
