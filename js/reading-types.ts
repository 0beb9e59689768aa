import type { RatingRow, TaskOptions } from "./types.js";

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

export type RatingsSource = readonly RatingRow[] | Files;

/** A column's name in the header, whatever its case and punctuation, or its place from 0. */
export type Column = string | number;

export interface LoadOptions extends TaskOptions {
  /** Default: the smallest usual scale that holds the data. */
  scale?: readonly [low: number, high: number];
  /** Columns that their names do not give away. `false` leaves one unread. */
  columns?: { user?: Column; item?: Column; rating?: Column | false; title?: Column | false };
  /** One character, or "::". Default: the one that the file shows. */
  delimiter?: string;
  /** Whether the first row names the columns. Default: what the file shows. */
  header?: boolean;
  /**
   * What to do with a file's row whose user or item is empty, or whose rating is empty or NA.
   * "like" is for ratings only. Default: "error".
   */
  missing?: "error" | "skip" | "like";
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
