import { quote } from "../go-text.ts";
import { SECOND } from "./duration.ts";
import { fixedZone, LOCAL, UTC, type Zone } from "./zone.ts";

// Go describes a format by how it writes one moment: Mon Jan 2 15:04:05 MST 2006, at the offset -0700.

export interface Time {
  /** Since 1970. */
  readonly nanoseconds: bigint;
  readonly zone: Zone;
}

export const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);
export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

const ELEMENT =
  /(January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|2006|002|0[1-6]|15|__2|_2(?!006)|[1-5]|PM|pm|[-Z]07(?:0000|:00:00|00|:00)?|[.,](?:0+|9+)(?!\d))/;

const DAY = 86400;
/** The calendar repeats after 400 years, which brings any year into the range of `Date`. */
const CYCLE = 146097 * DAY;

export const nanosecondOf = ({ nanoseconds }: Time): bigint => ((nanoseconds % SECOND) + SECOND) % SECOND;
export const unixSeconds = (time: Time): bigint => (time.nanoseconds - nanosecondOf(time)) / SECOND;

/** What a calendar and a clock in the time's zone show. */
export function clockOf(time: Time) {
  const seconds = Number(unixSeconds(time));
  const offset = time.zone.offsetAt(seconds);
  const cycles = Math.floor((seconds + offset) / CYCLE);
  const date = new Date((seconds + offset - cycles * CYCLE) * 1000);
  return {
    year: date.getUTCFullYear() + cycles * 400,
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    weekday: date.getUTCDay(),
    yearDay: Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / 1000 / DAY) + 1,
    offset,
  };
}

type Clock = Pick<ReturnType<typeof clockOf>, "year" | "month" | "day" | "hour" | "minute" | "second">;

/** Values past their range carry over, so 32 January is 1 February. */
export function timeAt({ year, month, day, hour, minute, second }: Clock, nanosecond: bigint, zone: Zone): Time {
  const cycles = Math.floor(year / 400) - 5;
  const wall = Date.UTC(year - cycles * 400, month - 1, day, hour, minute, second) / 1000 + cycles * CYCLE;
  return { nanoseconds: BigInt(wall - zone.offsetAt(wall - zone.offsetAt(wall))) * SECOND + nanosecond, zone };
}

const digits = (value: number, width: number): string =>
  (value < 0 ? "-" : "") + String(Math.abs(value)).padStart(width, "0");

function formatOffset(element: string, offset: number): string {
  if (element[0] === "Z" && offset === 0) return "Z";
  const size = Math.abs(offset);
  const parts = [Math.floor(size / 3600), Math.floor(size / 60) % 60, size % 60];
  return (offset < 0 ? "-" : "+") + element.slice(1).replace(/\d\d/g, () => digits(parts.shift() ?? 0, 2));
}

function formatFraction(element: string, nanosecond: bigint): string {
  const text = element.charAt(0) + String(SECOND + nanosecond).slice(1, element.length);
  return element[1] === "9" ? text.replace(/[.,]?0*$/, "") : text;
}

export function formatTime(time: Time, layout: string): string {
  const { year, month, day, hour, minute, second, weekday, yearDay, offset } = clockOf(time);
  const numbers = [0, month, day, hour % 12 || 12, minute, second, Math.abs(year) % 100];
  const named: Record<string, () => string | undefined> = {
    January: () => MONTHS[month - 1],
    Jan: () => MONTHS[month - 1]?.slice(0, 3),
    Monday: () => WEEKDAYS[weekday],
    Mon: () => WEEKDAYS[weekday]?.slice(0, 3),
    MST: () => time.zone.abbreviationAt(Number(unixSeconds(time))) || formatOffset("-0700", offset),
    "2006": () => digits(year, 4),
    "002": () => digits(yearDay, 3),
    __2: () => String(yearDay).padStart(3),
    _2: () => String(day).padStart(2),
    "15": () => digits(hour, 2),
    PM: () => (hour < 12 ? "AM" : "PM"),
    pm: () => (hour < 12 ? "am" : "pm"),
  };
  return layout.replace(new RegExp(ELEMENT, "g"), (element) => {
    if (/^[-Z]/.test(element)) return formatOffset(element, offset);
    if (/^[.,]/.test(element)) return formatFraction(element, nanosecondOf(time));
    return named[element]?.() ?? digits(numbers[Number(element)] ?? 0, element.length);
  });
}

const namesPattern = (names: string[], length?: number) =>
  new RegExp(`^(?:${names.map((name) => name.slice(0, length)).join("|")})`, "i");

/** What each element reads, and the field that it fills. */
const READERS: Readonly<Record<string, readonly [RegExp, string]>> = {
  January: [namesPattern(MONTHS), "monthName"],
  Jan: [namesPattern(MONTHS, 3), "monthName"],
  Monday: [namesPattern(WEEKDAYS), "weekday"],
  Mon: [namesPattern(WEEKDAYS, 3), "weekday"],
  MST: [/^(?:UTC|ChST|MeST|GMT(?:[-+]\d\d?)?|[-+]\d+|WITA|[A-Z]{3,4}T(?![A-Z])|[A-Z]{3}(?![A-Z]))/, "zoneName"],
  "2006": [/^\d{4}/, "year"],
  "06": [/^\d\d/, "shortYear"],
  "01": [/^\d\d/, "month"],
  "1": [/^\d\d?/, "month"],
  "02": [/^\d\d/, "day"],
  "2": [/^\d\d?/, "day"],
  _2: [/^ ?\d\d?/, "day"],
  "002": [/^\d{3}/, "yearDay"],
  __2: [/^ {0,2}\d{1,3}/, "yearDay"],
  "15": [/^\d\d?/, "hour"],
  "03": [/^(?:0\d|1[0-2])/, "hour"],
  "3": [/^(?:0\d|1[0-2]|\d(?!\d))/, "hour"],
  "04": [/^\d\d/, "minute"],
  "4": [/^\d\d?/, "minute"],
  "05": [/^\d\d/, "second"],
  "5": [/^\d\d?/, "second"],
  PM: [/^[AP]M/, "half"],
  pm: [/^[ap]m/, "half"],
};
const ANY_FRACTION = /^(?:[.,]\d+)?/;

function readerOf(element: string): readonly [RegExp, string] {
  const reader = READERS[element];
  if (reader) return reader;
  if (/^[.,]/.test(element))
    return [element[1] === "9" ? ANY_FRACTION : new RegExp(`^[.,]\\d{${element.length - 1}}`), "fraction"];
  const numbers = element
    .slice(1)
    .replace(/\d\d/g, (pair) => (pair === "07" ? "(?:[01]\\d|2[0-4])" : "(?:[0-5]\\d|60)"));
  return [new RegExp(`^(?:${element[0] === "Z" ? "Z|" : ""}[-+]${numbers})`), "offset"];
}

/** The text of each field, or Go's reason why the text does not fit the layout. */
function readFields(layout: string, text: string): Record<string, string> | string {
  const fields: Record<string, string> = {};
  const parts = layout.split(ELEMENT);
  let rest = text;
  for (const [index, part] of parts.entries()) {
    const literal = () => new RegExp(`^${part.replace(/[^\w ]/g, "\\$&").replace(/ +/g, "(?: +|$)")}`);
    const [pattern, field] = index % 2 === 0 ? [literal(), "literal"] : readerOf(part);
    const found = pattern.exec(rest)?.[0];
    if (found === undefined) return ` as ${quote(layout)}: cannot parse ${quote(rest)} as ${quote(part)}`;
    fields[field] = found;
    rest = rest.slice(found.length);
    if (field === "second" && !/^[.,]/.test(parts[index + 2] ?? "")) {
      fields.fraction = ANY_FRACTION.exec(rest)?.[0] ?? "";
      rest = rest.slice(fields.fraction.length);
    }
  }
  return rest === "" ? fields : `: extra text: ${quote(rest)}`;
}

function zoneOf({ offset, zoneName = "" }: Record<string, string>, clock: Clock): Zone {
  if (offset === "Z" || zoneName === "UTC") return UTC;
  if (offset === undefined && zoneName === "") return LOCAL;
  const seconds = Number(unixSeconds(timeAt(clock, 0n, UTC)));
  const hasLocalName = () => zoneName === "" || zoneName === LOCAL.abbreviationAt(seconds);
  if (offset === undefined) return hasLocalName() ? LOCAL : fixedZone(zoneName, 0);
  const [hours = 0, minutes = 0, rest = 0] = offset.match(/\d\d/g)?.map(Number) ?? [];
  const east = (hours * 3600 + minutes * 60 + rest) * (offset[0] === "-" ? -1 : 1) || 0;
  return LOCAL.offsetAt(seconds - east) === east && hasLocalName() ? LOCAL : fixedZone(zoneName, east);
}

/** Text without a zone is local time. Gives Go's message if the text does not fit. */
export function parseTime(layout: string, text: string): Time | string {
  const failure = (reason: string) => `parsing time ${quote(text)}${reason}`;
  const fields = readFields(layout, text);
  if (typeof fields === "string") return failure(fields);
  const number = (name: string, fallback = 0) => Number(fields[name] ?? fallback);
  const { shortYear, monthName, yearDay, half, fraction = "" } = fields;
  const namedMonth = MONTHS.findIndex((name) => name.toLowerCase().startsWith(monthName?.toLowerCase() ?? "")) + 1;
  const clock = {
    year: number("year", shortYear === undefined ? 0 : 1969 + ((Number(shortYear) + 31) % 100)),
    month: number("month", namedMonth),
    day: number("day", 1),
    hour: number("hour"),
    minute: number("minute"),
    second: number("second"),
  };
  if (/p/i.test(half ?? "") ? clock.hour < 12 : half && clock.hour === 12) clock.hour = (clock.hour + 12) % 24;
  if (yearDay !== undefined) {
    const { year, month, day } = clockOf(timeAt({ ...clock, month: 1, day: Number(yearDay), hour: 0 }, 0n, UTC));
    const agrees = number("month", monthName ? namedMonth : month) === month && number("day", day) === day;
    if (year !== clock.year || !agrees) return failure(": day-of-year out of range");
    Object.assign(clock, { month, day });
  }
  const carried = clockOf(timeAt(clock, 0n, UTC));
  const wrong = (["second", "minute", "hour", "day", "month"] as const).find((name) => carried[name] !== clock[name]);
  if (wrong) return failure(`: ${wrong} out of range`);
  return timeAt(clock, BigInt(fraction.slice(1, 10).padEnd(9, "0")), zoneOf(fields, clock));
}
