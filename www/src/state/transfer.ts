// A profile out to a file, and back in from one of this app's own.
import { batch } from "@preact/signals";
import { download, downloadCsv } from "../lib/download";
import { describe } from "../lib/format";
import { readable } from "../lib/titles";
import type { Dataset } from "./dataset";
import { isMark, isRating, type Mark, marks, marksOf, toMark } from "./marks";
import { announce, problem } from "./notices";
import { addProfile, type Profile } from "./profiles";
import { byAuthority, marksByItem } from "./tastes";

const FORMAT = "ejnr-profile-1";

const differ = (a?: string, b?: string) => a !== undefined && b !== undefined && a !== b;

/** A profile's ratings with each film once, as far as the open dataset or their names can tell. */
export function ratingsOf(owner: Profile, data: Dataset) {
  const once = [...marksByItem(owner, data)].flatMap(([item, all]) =>
    item === undefined ? all : all[0],
  );
  const namesakes = Map.groupBy(once.filter(isRating).sort(byAuthority), (mark) =>
    mark.title && mark.year
      ? `${readable(mark.title, mark.year).toLowerCase()} ${mark.year}`
      : mark,
  );
  const isOtherWork = (a: Mark, b: Mark) =>
    differ(a.imdb, b.imdb) ||
    differ(a.letterboxd, b.letterboxd) ||
    (a.dataset === b.dataset && differ(a.item, b.item));
  return [...namesakes.values()].flatMap((all) =>
    all.filter((mark, i) => all.slice(0, i).every((other) => isOtherWork(mark, other))),
  );
}

export function exportProfile(owner: Profile) {
  const saved = marksOf(owner).map(({ id, profile, ...mark }) => mark);
  const text = JSON.stringify({ format: FORMAT, name: owner.name, marks: saved }, null, 2);
  download(`${owner.name}.ejnr.json`, text, "application/json");
}

/** In the columns that Letterboxd's importer reads, the oldest first. */
export function exportSpreadsheet(owner: Profile, data: Dataset) {
  const rows = ratingsOf(owner, data)
    .sort((a, b) => a.at - b.at)
    .map(({ title, item, year, stars, imdb }) => ({
      Title: title === undefined ? item : readable(title, year),
      Year: year,
      Rating: stars,
      ...(imdb && { imdbID: imdb }),
    }));
  downloadCsv(`${owner.name}.csv`, rows);
}

/** Reads a file from `exportProfile` as a new profile, so that nothing is overwritten. */
export async function importSavedProfile(file: File) {
  try {
    const { format, name, marks: saved } = JSON.parse(await file.text());
    const valid = typeof name === "string" && Array.isArray(saved) && saved.every(isMark);
    if (format !== FORMAT || !valid)
      throw new Error("It is not a profile that this version wrote.");
    batch(() => {
      const { owner, edit } = addProfile(name);
      const put = saved.map((mark) => toMark(owner, mark));
      // Undo spares the profile once it holds anything newer.
      const stands = () => edit.stands() && marksOf(owner).every((mark) => put.includes(mark));
      announce(`Imported “${owner.name}”.`, { ...edit, stands }, marks.write({ put }));
    });
  } catch (error) {
    problem.value = `${file.name} could not be imported. ${describe(error)} Choose a file that ends in .ejnr.json.`;
  }
}
