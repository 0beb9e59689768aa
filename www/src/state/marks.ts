// A mark is what one person said of one film, as they said it. Nothing in it depends on the dataset
// that is open.
import type { Film } from "ejnr";
import { Table } from "./storage";

/** With neither `stars` nor `liked`, it is a dismissal. */
export interface Mark extends Partial<Omit<Film, "id">> {
  id: string;
  profile: string;
  /** Who calls the film `item`: a dataset's numbering, or the site that it was imported from. */
  dataset: string;
  item?: string;
  stars?: number;
  liked?: boolean;
  /** When it was last changed. */
  at: number;
  /** When it was first made, if that was earlier. */
  since?: number;
}

export type MarkFields = Omit<Mark, "id" | "profile">;

export const marks = new Table<Mark>("marks");

/** The stars that stand for a like with no rating. */
const LIKE = 4;

export const starsOf = ({ stars, liked }: MarkFields) => stars ?? (liked ? LIKE : undefined);
export const isRating = (mark: MarkFields) => starsOf(mark) !== undefined;

/** Stars say more than a like, and a like more than a dismissal. */
export const weightOf = ({ stars, liked }: MarkFields) => (stars !== undefined ? 2 : liked ? 1 : 0);

export const marksOf = (owner: { id: string }) =>
  marks.all.filter((mark) => mark.profile === owner.id);

export function toMark(owner: { id: string }, fields: MarkFields): Mark {
  const film = fields.item ?? fields.imdb ?? fields.letterboxd ?? [fields.title, fields.year];
  return { ...fields, id: JSON.stringify([owner.id, fields.dataset, film]), profile: owner.id };
}

/** For marks that come from a file. */
export function isMark(mark: Partial<Mark> | null): mark is MarkFields {
  if (typeof mark?.dataset !== "string") return false;
  const { item, title, originalTitle, imdb, letterboxd, isFilm, liked } = mark;
  const { year = 0, stars = 0, at, since = 0 } = mark;
  const areAll = (type: string, ...values: unknown[]) =>
    values.every((value) => value === undefined || typeof value === type);
  return (
    areAll("string", item, title, originalTitle, imdb, letterboxd) &&
    areAll("boolean", isFilm, liked) &&
    [year, stars, at, since].every(Number.isFinite) &&
    Number.isInteger(year) &&
    0 <= year &&
    year < 1e4 &&
    0 <= stars &&
    stars <= 5
  );
}
