import type { Id, TaskOptions, Time } from "./types.js";
import type { ReadOptions } from "./wasm/simd/ejnr.js";

export type { ColumnsRead, Item, Kind, Summary } from "./wasm/simd/ejnr.js";

/**
 * A file, plain, gzipped or zipped. A string is a URL, or in Node also the path of a file or folder.
 * A stream is a web `ReadableStream` or any async iterable of bytes, such as Node's streams.
 */
export type FileSource =
  | ArrayBuffer
  | ArrayBufferView
  | Blob
  | { name: string; bytes: ArrayBuffer | ArrayBufferView }
  | Response
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array | string>
  | URL
  | string;

export type Files = FileSource | readonly FileSource[] | FileList;

/** An event: who had what. */
export interface RatingRow {
  /** With none, a guest: one person for each order. */
  user?: Id | null;
  item: Id;
  /** With none, a like. `null` is a missing rating: see `missing`. */
  rating?: number | null;
  /** A quantity or a number of plays. Counts add up, and a negative one is a return. */
  count?: number | null;
  time?: Time | null;
  /** Groups a basket or a session. */
  order?: Id | null;
  /** What this row calls the item. Unlike a catalog's titles, it counts as personal data. */
  title?: string | null;
}

/** Rows with other names need the `columns` option, unless the names are usual ones. */
export type RatingsSource =
  Iterable<RatingRow> | AsyncIterable<RatingRow> | readonly Record<string, unknown>[] | Files;

export interface CatalogItem {
  id: Id;
  title?: string | null;
  year?: number | null;
  genres?: readonly Id[] | null;
  tags?: readonly Id[] | null;
}

/** A column's name in the header, whatever its case and punctuation, or its place from 0. */
export type Column = string | number;

export interface LoadOptions extends ReadOptions, TaskOptions {
  /** Descriptions of the items, which may include some that nobody has had. */
  catalog?: Iterable<CatalogItem> | AsyncIterable<CatalogItem> | Files;
}

/** One of a user's events. A list of them is a profile. */
export interface PastEvent {
  item: string;
  /** The rating given then, or the count less what was later returned of it. */
  rating: number;
  time?: Date;
  /** Which of the user's orders it belongs to, from 0. */
  order?: number;
}

export interface GenerateOptions extends TaskOptions {
  /** Default: 1,000. */
  users?: number;
  /** Default: 1,000. */
  items?: number;
  /** Default: a twentieth of all pairs, and at most 100 a user. */
  ratings?: number;
  /** Default: 1. */
  seed?: number;
  /** Default: [1, 5]. */
  scale?: readonly [low: number, high: number];
}

export interface Film {
  title: string;
  year?: number;
  originalTitle?: string;
  /** Such as "tt0114709". */
  imdb?: string;
  /** Its address on Letterboxd. */
  letterboxd?: string;
  /** Its id in the catalog that it came from. It counts only where the titles bear it out. */
  id?: string;
  /** False for a series, an episode or a game, which only its IMDb id can find. */
  isFilm?: boolean;
}

/** A film as an export has it. With neither `stars` nor `liked`, it was only seen. */
export interface ImportedFilm extends Film {
  /** From 0.5 to 5, whatever the dataset's scale. */
  stars?: number;
  liked?: boolean;
  /** Its id in the dataset. */
  item?: string;
}

/** Ratings are on the dataset's scale. An entry with none is a like. */
export interface ImportedProfile {
  profile: { item: string; rating?: number }[];
  /** Rated or liked films that the dataset does not have. */
  unmatched: (Film & { rating?: number })[];
  /** Items that were only seen, and second listings of any film here: fit for `exclude`. */
  watched: string[];
  /** Every film with its own stars and ids: the form to store, which `matchItems` takes. */
  films: ImportedFilm[];
}
