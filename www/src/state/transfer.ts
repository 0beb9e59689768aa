// Ratings into and out of a profile: other sites' exports, and this app's own files.
import { batch } from "@preact/signals";
import { download, downloadCsv } from "../lib/download";
import { describe } from "../lib/format";
import { toStars } from "../lib/stars";
import type { Dataset } from "./dataset";
import { engine } from "./engine";
import { lastAction, problem } from "./notices";
import { addProfile, type Mark, marks, marksOf, type Profile, profile, toMark } from "./profiles";
import { markFilm, taste } from "./tastes";

const FORMAT = "ejnr-profile-1";
/** The stars that stand for a like with no rating. */
const LIKE = 4;

/** Adds a Letterboxd or IMDb export to the chosen profile. Films this dataset lacks are kept too. */
export async function importExport(data: Dataset, file: File) {
  const { profile: matched, unmatched, watched } = await engine.importProfile(file, data.ratings);
  const stars = (rating?: number) => (rating === undefined ? LIKE : toStars(rating, data.scale));
  const seenOnly = watched.filter((item) => !taste.value.stars.has(item));
  const put = [
    ...seenOnly.map((item) => markFilm(data, data.films.get(item))),
    ...matched.map(({ item, rating }) => markFilm(data, data.films.get(item), stars(rating))),
    ...unmatched.map(({ title, year, rating }) =>
      toMark(profile.value, { dataset: "", title, year, stars: stars(rating), at: Date.now() }),
    ),
  ];
  lastAction.value = { text: `Imported ${file.name}.`, undo: marks.write({ put }) };
  return { matched: matched.length, unmatched };
}

export function exportProfile(owner: Profile) {
  const saved = marksOf(owner).map(({ id, profile, ...mark }) => mark);
  const text = JSON.stringify({ format: FORMAT, name: owner.name, marks: saved }, null, 2);
  download(`${owner.name}.ejnr.json`, text, "application/json");
}

/** In the columns that Letterboxd's importer reads. */
export function exportSpreadsheet(owner: Profile) {
  const rows = marksOf(owner)
    .filter(({ stars }) => stars !== undefined)
    .map(({ title, item, year, stars }) => ({ Title: title ?? item, Year: year, Rating: stars }));
  downloadCsv(`${owner.name}.csv`, rows);
}

function isMark(mark: Partial<Mark> | null) {
  const { dataset, item = "", title = "", year = 0, stars = 0, at } = mark ?? {};
  const texts = [dataset, item, title].every((text) => typeof text === "string");
  const dates = Number.isInteger(year) && 0 <= year && year < 1e4 && Number.isFinite(at);
  return texts && dates && Number.isFinite(stars) && 0 <= stars && stars <= 5;
}

/** Reads a file from `exportProfile` as a new profile, so that nothing is overwritten. */
export async function importSavedProfile(file: File) {
  try {
    const { format, name, marks: saved } = JSON.parse(await file.text());
    const valid = typeof name === "string" && Array.isArray(saved) && saved.every(isMark);
    if (format !== FORMAT || !valid)
      throw new Error("It is not a profile that this version wrote.");
    batch(() => {
      const owner = addProfile(name);
      marks.write({ put: saved.map((mark) => toMark(owner, mark)) });
    });
    lastAction.value = { text: `Imported “${name}”.` };
  } catch (error) {
    problem.value = `${file.name} could not be imported. ${describe(error)} Choose a file that ends in .ejnr.json.`;
  }
}
