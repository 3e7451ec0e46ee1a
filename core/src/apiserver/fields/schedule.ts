/** A CronJob's schedule as the server's parser, robfig/cron, reads it, and its time zone. */

type Bounds = readonly [least: number, most: number, names?: string];

const FIELDS: readonly Bounds[] = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"],
  [0, 6, "sun mon tue wed thu fri sat"],
];

const NAMED = /^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every \S+)$/;
const RANGE = /^(?:[*?](?:-[^/]*)?|\+?(\w+)(?:-\+?(\w+))?)(?:\/\+?0*[1-9]\d*)?$/;

function isRange(text: string, [least, most, names = ""]: Bounds): boolean {
  const numberOf = (word: string): number =>
    /^\d+$/.test(word) ? Number(word) : least + names.split(" ").indexOf(word.toLowerCase());
  const [whole, start = `${least}`, end = start] = RANGE.exec(text) ?? [];
  return whole !== undefined && least <= numberOf(start) && numberOf(start) <= numberOf(end) && numberOf(end) <= most;
}

export function isSchedule(text: string): boolean {
  const fields = text.trim().split(/\s+/);
  const fits = (bounds: Bounds, at: number): boolean =>
    (fields[at] ?? "").split(",").every((range) => range === "" || isRange(range, bounds));
  return NAMED.test(text) || (fields.length === FIELDS.length && FIELDS.every(fits));
}

/** JavaScript knows the same zones as Go, and also takes offsets and any letter case. */
export function isTimeZone(text: string): boolean {
  try {
    const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: text }).resolvedOptions();
    return /^[A-Z]/.test(text) && (timeZone === text || timeZone.toLowerCase() !== text.toLowerCase());
  } catch {
    return false;
  }
}
