// Profiles as the open dataset sees them: marks turned into its ids and its scale.
import { asyncComputed, computed } from "@preact/signals";
import { plural } from "../lib/format";
import { fromStars } from "../lib/stars";
import { type Dataset, dataset } from "./dataset";
import type { Film } from "./films";
import { lastAction } from "./notices";
import { type Mark, marks, marksOf, type Profile, profile, toMark } from "./profiles";

export interface Rated {
  item: string;
  rating: number;
}

export interface Taste {
  /** The latest first. */
  rated: Rated[];
  /** The same ratings as they were given, by item. */
  stars: Map<string, number>;
  dismissed: string[];
  /** How many of the profile's ratings are of films that this dataset lacks. */
  elsewhere: number;
}

const nameOf = ({ title, year }: Mark) => `${title} ${year}`;

/** An id is trusted only with the title it was rated under, or else in its own dataset. */
function keepsItsId(mark: Mark, data: Dataset) {
  if (mark.item === undefined || !data.films.has(mark.item)) return false;
  const { fullTitle, year } = data.films.get(mark.item);
  return mark.title === undefined
    ? mark.dataset === data.id
    : fullTitle === mark.title && year === mark.year;
}

/** The id of each title looked up so far in a dataset, or nothing where it has no such film. */
interface Matches {
  data?: Dataset;
  ids: Map<string, string | undefined>;
}

let latest: Matches = { ids: new Map() };

const matches = asyncComputed(() => {
  const data = dataset.value;
  if (!data) return undefined;
  const ids = new Map(latest.data === data ? latest.ids : []);
  const strangers = marks.all.filter(
    (mark) => mark.title !== undefined && !keepsItsId(mark, data) && !ids.has(nameOf(mark)),
  );
  if (strangers.length === 0) return latest;
  const names = strangers.map(({ title = "", year }) => ({ title, year }));
  return data.ratings.matchItems(names).then((found) => {
    for (const [i, mark] of strangers.entries()) ids.set(nameOf(mark), found[i]);
    latest = { data, ids };
    return latest;
  });
});

function itemOf(mark: Mark, data: Dataset) {
  if (keepsItsId(mark, data)) return mark.item;
  // Until `matches` settles, it still holds the previous dataset's ids.
  return matches.value?.data === data ? matches.value.ids.get(nameOf(mark)) : undefined;
}

/** Where one film has marks from several datasets, the latest counts. */
export function tasteOf(owner: Profile, data?: Dataset): Taste {
  const taste: Taste = { rated: [], stars: new Map(), dismissed: [], elsewhere: 0 };
  if (!data) return taste;
  const seen = new Set<string>();
  for (const mark of marksOf(owner).sort((a, b) => b.at - a.at)) {
    const item = itemOf(mark, data);
    if (item === undefined && mark.stars !== undefined) taste.elsewhere++;
    if (item === undefined || seen.has(item)) continue;
    seen.add(item);
    if (mark.stars === undefined) taste.dismissed.push(item);
    else taste.stars.set(item, mark.stars);
  }
  for (const [item, stars] of taste.stars)
    taste.rated.push({ item, rating: fromStars(stars, data.scale) });
  return taste;
}

/** The chosen profile's. */
export const taste = computed(() => tasteOf(profile.value, dataset.value));

export const markFilm = (
  data: Dataset,
  { id: item, fullTitle: title, year }: Film,
  stars?: number,
) => toMark(profile.value, { dataset: data.id, item, title, year, stars, at: Date.now() });

export function rate(data: Dataset, film: Film, stars: number) {
  const undo = marks.write({ put: [markFilm(data, film, stars)] });
  lastAction.value = { text: `${film.title}: ${plural(stars, "star")}.`, undo };
}

export function dismiss(data: Dataset, film: Film) {
  const undo = marks.write({ put: [markFilm(data, film)] });
  lastAction.value = { text: `Dismissed ${film.title}.`, undo };
}

/** Removes the profile's ratings or dismissals of these items, in whichever dataset they were made. */
export function forget(data: Dataset, items: string[], text: string) {
  const theirs = marksOf(profile.value).filter((mark) => items.includes(itemOf(mark, data) ?? ""));
  lastAction.value = { text, undo: marks.write({ remove: theirs.map((mark) => mark.id) }) };
}
