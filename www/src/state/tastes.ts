// Profiles as the open dataset sees them: marks turned into its ids and its scale.
import { computed } from "@preact/signals";
import { plural } from "../lib/format";
import { fromStars } from "../lib/stars";
import { type Dataset, dataset } from "./dataset";
import type { Film } from "./films";
import { isRating, type Mark, marks, marksOf, starsOf, toMark, weightOf } from "./marks";
import { isElsewhere, itemOf } from "./matching";
import { announce } from "./notices";
import { type Profile, profile } from "./profiles";

export interface Rated {
  item: string;
  rating: number;
}

export interface Taste {
  /** The newest first. A changed rating keeps its place. */
  rated: Rated[];
  /** The stars as they were given, by item. A plain like has none. */
  stars: Map<string, number>;
  dismissed: string[];
  /** How many of the profile's ratings are of films that this dataset lacks. */
  elsewhere: number;
}

/** Where one film has several marks, the first in this order counts. */
export const byAuthority = (a: Mark, b: Mark) => weightOf(b) - weightOf(a) || b.at - a.at;

const byAge = (a: Mark, b: Mark) => (b.since ?? b.at) - (a.since ?? a.at) || (a.id < b.id ? -1 : 1);

/** A profile's marks by their item in a dataset. Those that have none are under `undefined`. */
export const marksByItem = (owner: Profile, data: Dataset) =>
  Map.groupBy(marksOf(owner).sort(byAuthority), (mark) => itemOf(mark, data));

export function tasteOf(owner: Profile, data?: Dataset): Taste {
  const taste: Taste = { rated: [], stars: new Map(), dismissed: [], elsewhere: 0 };
  if (!data) return taste;
  for (const [item, all] of [...marksByItem(owner, data)].sort(([, [a]], [, [b]]) => byAge(a, b))) {
    if (item === undefined) {
      taste.elsewhere = all.filter((mark) => isRating(mark) && isElsewhere(mark, data)).length;
      continue;
    }
    const [mark] = all;
    const stars = starsOf(mark);
    if (stars === undefined) taste.dismissed.push(item);
    else taste.rated.push({ item, rating: fromStars(stars, data.scale) });
    if (mark.stars !== undefined) taste.stars.set(item, mark.stars);
  }
  return taste;
}

/** The chosen profile's. */
export const taste = computed(() => tasteOf(profile.value, dataset.value));

const newMark = (data: Dataset, { id: item, fullTitle: title, year }: Film, stars?: number) =>
  toMark(profile.value, { dataset: data.numbering, item, title, year, stars, at: Date.now() });

const marksOn = (data: Dataset, items: string[]) => {
  const byItem = marksByItem(profile.value, data);
  return items.flatMap((item) => byItem.get(item) ?? []);
};

/** Changes the film's marks wherever they were made, so that one film never has two ratings. */
export function rate(data: Dataset, film: Film, stars: number) {
  if (taste.value.stars.get(film.id) === stars) return;
  const changed = marksOn(data, [film.id]).map((mark) => {
    const since = isRating(mark) ? (mark.since ?? mark.at) : undefined;
    return { ...mark, stars, since, at: Date.now() };
  });
  const put = changed.length > 0 ? changed : [newMark(data, film, stars)];
  announce(`${film.title}: ${plural(stars, "star")}.`, marks.write({ put }));
}

/** Where the data has no stars: puts an item in the basket, or among the likes. */
export function like(data: Dataset, film: Film) {
  if (isLiked(data, film)) return;
  const remove = marksOn(data, [film.id]).map((mark) => mark.id);
  const put = [{ ...newMark(data, film), liked: true }];
  announce(`${data.words.done} ${film.title}.`, marks.write({ remove, put }));
}

export const isLiked = ({ scale }: Dataset, { id }: Film) =>
  taste.value.rated.some(({ item, rating }) => item === id && rating > scale.likeAbove);

export function dismiss(data: Dataset, film: Film) {
  if (marksOn(data, [film.id]).length > 0) return;
  announce(`Dismissed ${film.title}.`, marks.write({ put: [newMark(data, film)] }));
}

/** Removes the profile's ratings or dismissals of these items, wherever they were made. */
export function forget(data: Dataset, items: string[], text: string) {
  announce(text, marks.write({ remove: marksOn(data, items).map((mark) => mark.id) }));
}
