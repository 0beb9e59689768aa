// Another site's export of one person's films, into a profile.
import type { ImportedFilm } from "ejnr";
import { listed } from "../lib/format";
import type { Dataset } from "./dataset";
import { engine } from "./engine";
import { isRating, type Mark, marks, toMark, weightOf } from "./marks";
import { announce } from "./notices";
import { profile } from "./profiles";
import { marksByItem } from "./tastes";

const siteOf = ({ id, imdb, letterboxd }: ImportedFilm) =>
  id ? "movielens.org" : imdb ? "imdb.com" : letterboxd ? "letterboxd.com" : "spreadsheet";

/** Adds an export to the chosen profile, each film under its own name and with its own stars. */
export async function importExport(data: Dataset, files: File[]) {
  const owner = profile.value;
  const { films } = await engine.importProfile(files, data.ratings);
  const [byItem, at] = [marksByItem(owner, data), Date.now()];
  const change = { put: [] as Mark[], remove: [] as string[] };
  const ratings = [];
  for (const film of films) {
    const { item, id, ...own } = film;
    const mark = toMark(owner, { ...own, dataset: siteOf(film), item: id, at });
    if (isRating(mark)) ratings.push(film);
    const onItem = item === undefined ? [] : (byItem.get(data.films.firstListing(item)) ?? []);
    const earlier = onItem.concat(marks.rows.value.get(mark.id) ?? []);
    // Having seen or liked a film does not undo its stars.
    if (earlier.some((other) => weightOf(other) > weightOf(mark))) continue;
    change.remove.push(...earlier.map((other) => other.id));
    change.put.push(mark);
  }
  const edit = marks.write(change);
  announce(`Imported ${listed(files.map(({ name }) => name))}.`, edit);
  const unmatched = ratings.filter(({ item }) => item === undefined);
  const holds = () => owner.id === profile.value.id && (change.put.length === 0 || edit.stands());
  return { holds, matched: ratings.length - unmatched.length, unmatched };
}
