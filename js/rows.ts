// Rows and catalog items that are objects, as the columns that the engine takes.
import { describe, isBytes, packRating, toId, toList } from "./arguments.js";
import { EjnrError } from "./error.js";
import type { CatalogItem, ColumnsRead } from "./reading-types.js";
import { packTime } from "./time.js";
import type { Id, Time } from "./types.js";

type Row = Record<string, unknown>;

/** These are looked up by name, as a class's getters are not among its keys. */
const FIELDS = ["user", "item", "rating", "count", "time", "order", "title"];
/** How the engine is told of a value that is `null`. One that is absent goes as NaN. */
const MISSING = Number.POSITIVE_INFINITY;

/** Whether this is a row or an item, and not a file or a piece of one. */
export function isRecord(value: unknown): value is Row {
  if (typeof value !== "object" || value === null || isBytes(value)) return false;
  const isFile = [Blob, Response, ReadableStream, URL].some((type) => value instanceof type);
  return !isFile && !(Symbol.asyncIterator in value) && !isBytes((value as Row).bytes);
}

/** Adds the names of these rows' fields to `names`, and says whether any was new. */
export function noteFields(rows: readonly unknown[], names: Set<string>, asked: object): boolean {
  const before = names.size;
  const named = [...FIELDS, ...Object.values(asked)];
  const unseen = named.filter((name) => typeof name === "string" && !names.has(name));
  for (const row of rows.filter(isObject)) {
    for (const name in row) if (!FIELDS.includes(name)) names.add(name);
    for (const name of unseen) if (row[name] !== undefined) names.add(name);
  }
  return names.size > before;
}

/** `first` is the number of the first of these rows among all. Text is empty where there is none. */
export function packRows(rows: readonly unknown[], first: number, fields: ColumnsRead) {
  const column = <Value>(name: string | undefined, pack: (value: unknown) => Value) =>
    name === undefined ? [] : each(rows, "rows", first, (row) => pack(row[name]));
  const ids = (name: string | undefined, what: string) =>
    column(name, (id) => (id === undefined || id === null ? "" : toId(id as Id, what)));
  const amount = (value: unknown) => (value === null ? MISSING : packRating(value as number));
  return [
    ids(fields.user, "the user"),
    ids(fields.item ?? "item", "the item"),
    new Float64Array(column(fields.rating ?? fields.count, amount)),
    new Float64Array(column(fields.time, (time) => packTime(time as Time))),
    ids(fields.order, "the order"),
    column(fields.title, (title) => String(title ?? "")),
  ] as const;
}

export function packItems(items: readonly unknown[], first: number) {
  return each(items, "catalog", first, (item) => {
    const { id, title, year, genres, tags } = item as unknown as CatalogItem;
    if (year != null && !(Number.isInteger(year) && year > 0 && year < 10_000)) {
      throw new EjnrError("invalid-argument", `the year must be a year, not ${describe(year)}`);
    }
    return {
      id: toId(id, "the id"),
      title: toId(title ?? "", "the title"),
      year: year ?? undefined,
      genres: labels(genres, "genres"),
      tags: labels(tags, "tags"),
    };
  });
}

function labels(list: readonly Id[] | null | undefined, what: string): string[] {
  return toList(list ?? [], what).map((label) => toId(label, `each of ${what}`));
}

function isObject(value: unknown): value is Row {
  return typeof value === "object" && value !== null;
}

/** Reads each record. An error names the one at fault. */
function each<Value>(
  records: readonly unknown[],
  name: string,
  first: number,
  read: (record: Row) => Value,
): Value[] {
  return records.map((record, place) => {
    try {
      if (isObject(record)) return read(record);
      throw new EjnrError("invalid-argument", `expected an object, not ${describe(record)}`);
    } catch (error) {
      if (!(error instanceof EjnrError)) throw error;
      throw new EjnrError(error.code, `${name}[${first + place}]: ${error.message}`);
    }
  });
}
