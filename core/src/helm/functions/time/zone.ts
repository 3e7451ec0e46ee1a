/** A time zone. Its functions take seconds since 1970. */
export interface Zone {
  readonly name: string;
  /** Seconds east of UTC. */
  offsetAt(seconds: number): number;
  /** Such as `CET`. Empty for a zone that is only an offset. */
  abbreviationAt(seconds: number): string;
}

export const fixedZone = (name: string, offset: number): Zone => ({
  name,
  offsetAt: () => offset,
  abbreviationAt: () => name,
});

export const UTC = fixedZone("UTC", 0);

/** Each of these knows the abbreviations of its own part of the world. */
const LOCALES = ["en-US", "en-GB", "en-AU", "en-CA", "en-IN", "en-NZ", "en-ZA", "en-HK", "ja-JP"];

function zoneName(
  locale: string,
  timeZone: string | undefined,
  style: "short" | "longOffset",
  seconds: number,
): string {
  const parts = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName: style }).formatToParts(seconds * 1000);
  return parts.find(({ type }) => type === "timeZoneName")?.value ?? "";
}

function abbreviation(timeZone: string | undefined, seconds: number): string {
  for (const locale of LOCALES) {
    const name = zoneName(locale, timeZone, "short", seconds);
    if (/^[A-Z]+$/.test(name)) return name;
  }
  throw new Error(`the built-in renderer does not know the abbreviation of the time zone ${timeZone ?? "in use"}`);
}

/** The machine's own, as in Helm. */
export const LOCAL: Zone = {
  name: "Local",
  offsetAt: (seconds) => Math.round(-60 * new Date(seconds * 1000).getTimezoneOffset()) || 0,
  abbreviationAt: (seconds) => abbreviation(undefined, seconds),
};

/** A name from the time zone database. An unknown one means UTC. */
export function loadZone(name: string): Zone {
  if (name === "Local") return LOCAL;
  // Unlike `Intl`, Go knows neither offsets nor names in another case.
  if (name === "UTC" || !/^[A-Z][^/]*(?:\/[A-Z][^/]*)*$/.test(name)) return UTC;
  try {
    zoneName("en-US", name, "short", 0);
  } catch {
    return UTC;
  }
  const offsetAt = (seconds: number) => {
    const text = zoneName("en-US", name, "longOffset", seconds);
    const [hours = 0, minutes = 0, rest = 0] = text.match(/\d+/g)?.map(Number) ?? [];
    return (hours * 3600 + minutes * 60 + rest) * (text.includes("+") ? 1 : -1) || 0;
  };
  return { name, offsetAt, abbreviationAt: (seconds) => (name === "GMT" ? name : abbreviation(name, seconds)) };
}
