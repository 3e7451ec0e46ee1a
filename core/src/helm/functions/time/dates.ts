import { type CallContext, define, type FunctionTable } from "../../template/function.ts";
import { type GoValue, integerOf, typeOf } from "../../template/value.ts";
import { clampToInt64, parseInteger } from "../go-numbers.ts";
import { quote } from "../go-text.ts";
import { absolute, formatDuration, HOUR, MINUTE, parseDuration, roundTo, SECOND } from "./duration.ts";
import { formatTime, parseTime, unixSeconds } from "./layout.ts";
import { later, TimeObject, timeOf, ZERO_TIME } from "./time-object.ts";
import { LOCAL, loadZone } from "./zone.ts";

const now = (context: CallContext): bigint => context.memoize("now", () => BigInt(Date.now()) * 1_000_000n);

/** A time, or an integer of seconds. Anything else means now: a float from a values file does too. */
function momentOf(value: GoValue, context: CallContext): bigint {
  if (value instanceof TimeObject) return value.time.nanoseconds;
  return ["int", "int64"].includes(typeOf(value)) ? (integerOf(value) ?? 0n) * SECOND : now(context);
}

/** `Intl` is slow. */
const STEPS_FOR_ZONE = 1000;

function dateInZone(layout: string, value: GoValue, zone: string, context: CallContext): string {
  if (zone !== "UTC" && zone !== "Local") context.spend(STEPS_FOR_ZONE);
  return formatTime({ nanoseconds: momentOf(value, context), zone: loadZone(zone) }, layout);
}

const since = (value: GoValue, context: CallContext): bigint => clampToInt64(now(context) - momentOf(value, context));
const ifInt64Type = (value: GoValue): bigint => (typeOf(value) === "int64" ? (integerOf(value) ?? 0n) : 0n);

const ROUND_UNITS = [
  ["y", 365n * 24n * HOUR],
  ["mo", 30n * 24n * HOUR],
  ["d", 24n * HOUR],
  ["h", HOUR],
  ["m", MINUTE],
  ["s", SECOND],
] as const;

function durationRound(value: GoValue, context: CallContext): string {
  const given = typeof value === "string" ? (parseDuration(value) ?? 0n) : ifInt64Type(value);
  const duration = absolute(value instanceof TimeObject ? since(value, context) : given);
  const unit = ROUND_UNITS.find(([, size]) => duration > size);
  return unit ? `${duration / unit[1]}${unit[0]}` : "0s";
}

const inZone = define(["string", "any", "string"], dateInZone);
const modify = define(["string", "time.Time"], (duration, time) => later(timeOf(time), parseDuration(duration) ?? 0n));
const mustModify = define(["string", "time.Time"], (text, time) => {
  const duration = parseDuration(text);
  if (duration === undefined) throw new Error(`time: invalid duration ${quote(text)}`);
  return later(timeOf(time), duration);
});

export const DATE_FUNCTIONS: FunctionTable = {
  now: define([], (context) => new TimeObject({ nanoseconds: now(context), zone: LOCAL })),
  date: define(["string", "any"], (layout, value, context) => dateInZone(layout, value, "Local", context)),
  dateInZone: inZone,
  date_in_zone: inZone,
  htmlDate: define(["any"], (value, context) => dateInZone("2006-01-02", value, "Local", context)),
  htmlDateInZone: define(["any", "string"], (value, zone, context) => dateInZone("2006-01-02", value, zone, context)),
  dateModify: modify,
  date_modify: modify,
  mustDateModify: mustModify,
  must_date_modify: mustModify,
  toDate: define(["string", "string"], (layout, text) => {
    const time = parseTime(layout, text);
    return new TimeObject(typeof time === "string" ? ZERO_TIME : time);
  }),
  mustToDate: define(["string", "string"], (layout, text) => {
    const time = parseTime(layout, text);
    if (typeof time === "string") throw new Error(time);
    return new TimeObject(time);
  }),
  unixEpoch: define(["time.Time"], (time) => String(unixSeconds(timeOf(time)))),
  ago: define(["any"], (value, context) => formatDuration(clampToInt64(roundTo(since(value, context), SECOND)))),
  duration: define(["any"], (value) => {
    const seconds = typeof value === "string" ? clampToInt64(parseInteger(value, 10) ?? 0n) : ifInt64Type(value);
    return formatDuration(BigInt.asIntN(64, seconds * SECOND));
  }),
  durationRound: define(["any"], durationRound),
};
