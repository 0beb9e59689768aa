import { EjnrError } from "./error.js";
import type { Id } from "./types.js";

export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  return Object(value) === value ? `a value of type ${typeof value}` : String(value);
}

export function toId(id: Id, what: string): string {
  if (typeof id === "string") return id;
  // Past 2⁵³ a number has already lost digits, and would name somebody else.
  const exact = typeof id === "number" && Math.abs(id) <= Number.MAX_SAFE_INTEGER;
  if (exact || typeof id === "bigint") return String(id);
  throw new EjnrError(
    "invalid-argument",
    `${what} must be a string or a safe number, not ${describe(id)}`,
  );
}

/** The engine takes NaN for "no rating", so a real NaN must stop here. */
export function packRating(rating: number | undefined): number {
  if (rating === undefined || rating === null) return Number.NaN;
  if (Number.isFinite(rating)) return rating;
  throw new EjnrError(
    "invalid-rating",
    `a rating must be a finite number, not ${describe(rating)}`,
  );
}

export function toList<T>(list: readonly T[], what: string): readonly T[] {
  if (Array.isArray(list)) return list;
  throw new EjnrError("invalid-argument", `${what} must be an array, not ${describe(list)}`);
}

export function toIds(ids: readonly Id[] | ReadonlySet<Id>, what: string): string[] {
  const list = ids instanceof Set ? ids : toList(ids as readonly Id[], what);
  return Array.from(list, (id) => toId(id, `each of ${what}`));
}

export function isBytes(value: unknown): value is ArrayBuffer | ArrayBufferView {
  return value instanceof ArrayBuffer || ArrayBuffer.isView(value);
}

export function toBytes(value: unknown, what: string): Uint8Array {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (ArrayBuffer.isView(value))
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  throw new EjnrError("invalid-argument", `${what} must be bytes, not ${describe(value)}`);
}

export function toOptions<T extends object>(options: T | undefined): Partial<T> {
  if (options === undefined || options === null) return {};
  if (typeof options === "object" && !Array.isArray(options)) return options;
  throw new EjnrError("invalid-option", `options must be an object, not ${describe(options)}`);
}
