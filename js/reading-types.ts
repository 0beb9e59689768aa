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
}

/** Ratings are on the dataset's scale. An entry with none is a like. */
export interface ImportedProfile {
  profile: { item: string; rating?: number }[];
  /** Rated or liked films that the dataset does not have. */
  unmatched: (Film & { rating?: number })[];
  /** Items that were only logged as seen: no likes, but fit for `exclude`. */
  watched: string[];
}
