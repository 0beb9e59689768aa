import { describe } from "./arguments.js";
import { EjnrError } from "./error.js";
import type { Time } from "./types.js";

const ISO =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:(?:Z|UTC)|([+-]\d\d):?(\d\d)?)?)?$/i;

/** A time as the engine's `time_of` takes it: a number since 1970, or NaN for none. */
export function packTime(time: Time | null | undefined): number {
  if (time === undefined || time === null) return Number.NaN;
  const number = sinceEpoch(time);
  if (Number.isFinite(number)) return number;
  throw new EjnrError(
    "invalid-argument",
    `a time must be a valid Date, ISO text or a number since 1970, not ${describe(time)}`,
  );
}

/** Dates go as seconds, since the engine would take an early one's milliseconds for seconds. */
function sinceEpoch(time: unknown): number {
  if (typeof time === "number" || typeof time === "bigint") return Number(time);
  if (time instanceof Date) return time.getTime() / 1000;
  if (typeof time !== "string") return Number.NaN;
  if (/^\d+(\.\d+)?$/.test(time)) return Number(time);
  // `Date.parse` guesses at other text, and reads a time with no zone in the device's own.
  const [, day, clock = "00:00", hours, minutes = "00"] = ISO.exec(time) ?? [];
  const exists = day && new Date(day).getUTCDate() === Number(day.slice(-2));
  const zone = hours ? `${hours}:${minutes}` : "Z";
  return exists ? Date.parse(`${day}T${clock}${zone}`) / 1000 : Number.NaN;
}
