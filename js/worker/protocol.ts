// What crosses between a page and its worker. Each side exposes an object to the other through
// Comlink on one channel, so progress always arrives before the result that follows it.
import type { ErrorCode } from "../types.js";

export const TAG = "@ejnr";

/** Stands for an argument that cannot be cloned. An `id` is its key on the side that holds it. */
export type Token =
  | { [TAG]: "handle" | "callback" | "stream"; id: number }
  | { [TAG]: "signal"; aborted: boolean }
  | { [TAG]: "url"; href: string }
  | { [TAG]: "file"; blob: Blob; name: string }
  | { [TAG]: "response"; body: unknown; url: string; status: number; headers: [string, string][] };

/** Stands for a `Ratings` or a `Recommender`, which stays in the worker. */
export interface HandleToken {
  [TAG]: "handle";
  id: number;
  fields: object;
  methods: string[];
}

/** Comlink drops an error's own fields, so a refusal travels as a value. */
export type Reply = { value: unknown } | { code: ErrorCode; message: string };

/** The id under which the worker holds the package's own exports. */
export const PACKAGE = 0;

export interface WorkerSide {
  /** Calls the function at `path` of the object `target`. */
  call(call: number, target: number, path: string[], args: unknown[]): Promise<Reply>;
  abort(call: number): void;
  release(handle: number): void;
}

export interface PageSide {
  notify(callback: number, value: unknown): void;
  read(stream: number): Promise<ReadableStreamReadResult<unknown>>;
}

/** Copies nested arrays and plain objects, putting in whatever `swap` returns for an object. */
export function transform(value: unknown, swap: (object: object) => unknown): unknown {
  if (Object(value) !== value) return value;
  const swapped = swap(value as object);
  if (swapped !== undefined) return swapped;
  if (Array.isArray(value)) return value.map((entry) => transform(entry, swap));
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy: Record<string, unknown> = { ...(value as object) };
  for (const key in copy) copy[key] = transform(copy[key], swap);
  return copy;
}
