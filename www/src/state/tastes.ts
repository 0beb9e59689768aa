// Profiles as the open dataset sees them: marks turned into its ids and its scale.
import { asyncComputed, computed } from "@preact/signals";
import { plural } from "../lib/format";
import { convert, fromStars } from "../lib/stars";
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

/** The id of each title already looked up in a dataset, or nothing where it has no such film. */
const lookedUp = new WeakMap<Dataset, ReadonlyMap<string, string | undefined>>();

const matches = asyncComputed(() => {
  const data = dataset.value;
  if (!data) return undefined;
  const known = lookedUp.get(data) ?? new Map<string, string | undefined>();
  const strangers = marks.all.filter(
    (mark) => mark.title !== undefined && !keepsItsId(mark, data) && !known.has(nameOf(mark)),
  );
  if (strangers.length === 0) return known;
  const names = strangers.map(({ title = "", year }) => ({ title, year }));
  return data.ratings.matchItems(names).then((ids) => {
    const more = new Map(known);
    for (const [i, mark] of strangers.entries()) more.set(nameOf(mark), ids[i] ?? undefined);
    lookedUp.set(data, more);
    return more;
  });
});

function itemOf(mark: Mark, data: Dataset) {
  if (keepsItsId(mark, data)) return mark.item;
  // Until `matches` settles, it still holds the previous dataset's ids.
  return matches.value === lookedUp.get(data) ? matches.value?.get(nameOf(mark)) : undefined;
}

export function tasteOf(owner: Profile, data: Dataset): Taste {
  const taste: Taste = { rated: [], dismissed: [], elsewhere: 0 };
  const seen = new Set<string>();
  for (const mark of marksOf(owner).sort((a, b) => b.at - a.at)) {
    const item = itemOf(mark, data);
    if (item === undefined) taste.elsewhere += Number(mark.rating !== undefined);
    if (item === undefined || seen.has(item)) continue;
    seen.add(item);
    if (mark.rating === undefined) taste.dismissed.push(item);
    else
      taste.rated.push({
        item,
        rating: convert(mark.rating, mark.scale, data.ratings.summary.scale),
      });
  }
  return taste;
}

/** The chosen profile's. */
export const taste = computed(
  (): Taste =>
    dataset.value
      ? tasteOf(profile.value, dataset.value)
      : { rated: [], dismissed: [], elsewhere: 0 },
);

export const ratingOf = computed(
  () => new Map(taste.value.rated.map(({ item, rating }) => [item, rating])),
);

export function markFilm(data: Dataset, film: Film, rating?: number) {
  return toMark(profile.value, {
    dataset: data.id,
    item: film.id,
    title: film.fullTitle,
    year: film.year,
    rating,
    scale: data.ratings.summary.scale,
    at: Date.now(),
  });
}

export function rate(data: Dataset, film: Film, stars: number) {
  const put = [markFilm(data, film, fromStars(stars, data.ratings.summary.scale))];
  lastAction.value = {
    text: `${film.title}: ${plural(stars, "star")}.`,
    undo: marks.write({ put }),
  };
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
