import { define } from "../../template/function.ts";
import { GoObject, int64, type Methods, SizedInt } from "../../template/value.ts";
import { durationValue, roundTo, SECOND, truncateTo } from "./duration.ts";
import { clockOf, formatTime, MONTHS, nanosecondOf, type Time, timeAt, unixSeconds, WEEKDAYS } from "./layout.ts";
import { LOCAL, UTC } from "./zone.ts";

/** The start of the year 1. */
export const ZERO_TIME: Time = { nanoseconds: -62_135_596_800n * SECOND, zone: UTC };

export const RFC_3339 = "2006-01-02T15:04:05.999999999Z07:00";
const DEFAULT_LAYOUT = "2006-01-02 15:04:05.999999999 -0700 MST";

/** Go's `time.Time`. */
export class TimeObject extends GoObject {
  constructor(readonly time: Time) {
    super({
      goType: "time.Time",
      methods: methodsOf(time),
      text: () => formatTime(time, DEFAULT_LAYOUT),
      json: () => formatTime(time, RFC_3339),
    });
  }
}

export const timeOf = (object: GoObject): Time => (object as TimeObject).time;

export const later = (time: Time, duration: bigint): TimeObject =>
  new TimeObject({ ...time, nanoseconds: time.nanoseconds + duration });

const namedNumber = (value: number, goType: string, text = "") =>
  new SizedInt(BigInt(value), "int64", { goType, text, methods: { String: define([], () => text) } });

function methodsOf(time: Time): Methods {
  const { nanoseconds, zone } = time;
  const field = (name: keyof ReturnType<typeof clockOf>) => define([], () => BigInt(clockOf(time)[name]));
  const against = (result: (difference: bigint) => boolean | bigint | SizedInt) =>
    define(["time.Time"], (other) => result(nanoseconds - timeOf(other).nanoseconds));
  const age = nanoseconds - ZERO_TIME.nanoseconds;
  return {
    Year: field("year"),
    Day: field("day"),
    Hour: field("hour"),
    Minute: field("minute"),
    Second: field("second"),
    YearDay: field("yearDay"),
    Nanosecond: define([], () => nanosecondOf(time)),
    Month: define([], () => namedNumber(clockOf(time).month, "time.Month", MONTHS[clockOf(time).month - 1])),
    Weekday: define([], () => namedNumber(clockOf(time).weekday, "time.Weekday", WEEKDAYS[clockOf(time).weekday])),
    Unix: define([], () => int64(unixSeconds(time))),
    UnixMilli: define([], () => int64(unixSeconds(time) * 1000n + nanosecondOf(time) / 1_000_000n)),
    UnixMicro: define([], () => int64(unixSeconds(time) * 1_000_000n + nanosecondOf(time) / 1000n)),
    UnixNano: define([], () => int64(nanoseconds)),
    IsZero: define([], () => age === 0n),
    Format: define(["string"], (layout) => formatTime(time, layout)),
    String: define([], () => formatTime(time, DEFAULT_LAYOUT)),
    UTC: define([], () => new TimeObject({ nanoseconds, zone: UTC })),
    Local: define([], () => new TimeObject({ nanoseconds, zone: LOCAL })),
    Location: define([], () => {
      const methods = { String: define([], () => zone.name) };
      return new GoObject({ goType: "*time.Location", methods, text: () => zone.name });
    }),
    Add: define(["int64"], (duration) => later(time, duration)),
    AddDate: define(["int", "int", "int"], (years, months, days) => {
      const clock = clockOf(time);
      const moved = { ...clock, year: clock.year + years, month: clock.month + months, day: clock.day + days };
      return new TimeObject(timeAt(moved, nanosecondOf(time), zone));
    }),
    Round: define(["int64"], (unit) => later(time, roundTo(age, unit) - age)),
    Truncate: define(["int64"], (unit) => later(time, truncateTo(age, unit) - age)),
    Sub: against(durationValue),
    After: against((difference) => difference > 0n),
    Before: against((difference) => difference < 0n),
    Equal: against((difference) => difference === 0n),
    Compare: against((difference) => BigInt(Math.sign(Number(difference)))),
  };
}
