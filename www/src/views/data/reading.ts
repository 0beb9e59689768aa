// How dropped files are to be read, and what comes of reading them so.
import type { EjnrError, LoadOptions, Summary, TaskOptions } from "ejnr";
import type { Dataset } from "../../state/dataset";
import { engine } from "../../state/engine";
import type { Reading, TitlesFile } from "../../state/sources";

export type Role = keyof Summary["columns"];

/** A file's first rows. The very first may be a header. */
export interface Head {
  file: string;
  first: string[];
  below: string[][];
}

/** Past the last column of any file. */
const NOWHERE = 65_535;

/**
 * Asks for a column that cannot exist, since a refusal comes with the first rows as the engine sees
 * them: unpacked, decoded and split. Layouts that have no columns to choose give nothing.
 */
export async function headOf(files: File[], delimiter?: string): Promise<Head | undefined> {
  const largestFirst = files.toSorted((a, b) => b.size - a.size);
  try {
    const ratings = await engine.loadRatings(largestFirst, {
      delimiter,
      columns: { item: NOWHERE },
    });
    return void ratings.dispose();
  } catch (error) {
    const { file = largestFirst[0].name, header, samples = [] } = error as EjnrError;
    return header && { file, first: header, below: samples };
  }
}

/** Until the engine or the reader has said whether the first row is a header. */
export const seemsNamed = ({ first }: Head) => first.every((cell) => !/^-?[\d.,]+$/.test(cell));

/** The place of a column that was chosen, or that a summary names. */
export function placeOf({ first }: Head, column: string | number | false | undefined) {
  if (typeof column !== "string") return column;
  const place = first.indexOf(column);
  return place >= 0 ? place : Number(column.match(/\d+$/)) - 1;
}

const simplified = (name = "") => name.replace(/ \(.*|[^\p{L}\p{N}]/gu, "").toLowerCase();

/**
 * Columns go by name where they can: a place would also be applied to every other file, and the
 * engine takes no mix of the two.
 */
export function columnOptions(
  { first }: Head,
  isNamed: boolean,
  places: Partial<Record<Role, number | false>>,
) {
  const names = first.map(simplified);
  const isDistinct = (at: number | false) =>
    at === false || (names[at] && names.indexOf(names[at]) === names.lastIndexOf(names[at]));
  const byName = isNamed && Object.values(places).every(isDistinct);
  const columns = Object.entries(places).map(([role, at]) => [
    role,
    byName && at !== false ? first[at] : at,
  ]);
  const options: LoadOptions = { columns: Object.fromEntries(columns) };
  return isNamed && !byName ? { ...options, header: true } : options;
}

/**
 * The `catalog` option takes no columns of its own. So chosen ones are read as orders of one line
 * each, whose titles then are one column by id.
 */
async function catalogOf({ file, id, title, genres }: TitlesFile, task: TaskOptions) {
  const head = id !== undefined && title !== undefined && (await headOf([file]));
  if (!head) return [file];
  const read = async (title: number) => {
    const unread = { user: false, rating: false, count: false, time: false } as const;
    const options = columnOptions(head, seemsNamed(head), {
      ...unread,
      item: id,
      order: id,
      title,
    });
    const lines = await engine.loadRatings(file, { ...options, ...task });
    return lines.catalog().finally(() => lines.dispose());
  };
  const labels = genres === undefined ? [] : await read(genres);
  const genresOf = new Map(labels.map((item) => [item.id, item.title.split("|")]));
  return (await read(title as number)).map((item) => ({ ...item, genres: genresOf.get(item.id) }));
}

/** Reads the files in full. Gives what they hold, and the reading as it can be saved. */
export async function tryOut(files: File[], given: Reading, task: TaskOptions) {
  const catalog = given.titles && (await catalogOf(given.titles, task));
  const reading = { ...given, options: { ...given.options, catalog } };
  const ratings = await engine.loadRatings(files, { ...reading.options, ...task });
  try {
    const [items, described] = await Promise.all([ratings.items(), ratings.catalog()]);
    const titles = new Map(described.map(({ id, title }) => [id, title]));
    const titled = items.flatMap(({ id }) => titles.get(id) || []);
    return { reading, summary: ratings.summary, titled };
  } finally {
    ratings.dispose();
  }
}

export type Outcome = Awaited<ReturnType<typeof tryOut>>;

/** Whether files are one person's films: surely, from a site that is known, or perhaps. */
export async function exportKind(files: File[], head: Head | undefined, { ratings }: Dataset) {
  if (head?.first.some((name) => /^(Letterboxd URI|Const|average_rating)$/.test(name)))
    return "sure";
  const imported = await engine.importProfile(files, ratings).catch(() => undefined);
  if (!imported?.films.length) return undefined;
  return imported.films.some((film) => film.letterboxd) ? "sure" : "perhaps";
}
