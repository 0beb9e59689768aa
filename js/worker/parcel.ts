// Values on their way to the other thread.
//
// A structured clone alone would not do. It drops getters and errors' fields, refuses functions and
// streams, and holds the sender for as long as the value is large. So a parcel is a copy with holes,
// and a token for each hole, from which the other side makes a stand-in that behaves alike.
import type { Key } from "./channel.js";

export interface Parcel {
  values: unknown[];
  /** Each names an object within `values` or within a token. A clone keeps such references. */
  holes: [holder: object, field: string | number, token: Token][];
}

/** A `key` names the sender's function that gives the rest. */
export type Token =
  | Handle
  | { kind: "callback"; key: Key; name: string }
  | { kind: "signal"; key: Key; aborted: boolean }
  | { kind: "array" | "set" | "iterable" | "stream"; key: Key }
  | { kind: "async"; key: Key; path?: string }
  | { kind: "bytes"; key: Key; length: number; type: string }
  | { kind: "instance"; own: object; hidden: object }
  | { kind: "error"; name: string; message: string; own: object; hidden: object }
  | { kind: "throws"; own: { error: unknown } }
  | { kind: "response"; own: { body: unknown }; hidden: object; headers: [string, string][] }
  | { kind: "file"; blob: Blob; name: string }
  | { kind: "url"; href: string }
  | { kind: "symbol"; description?: string };

/** A `Ratings` or a `Recommender`, which stays in the worker. */
export interface Handle {
  kind: "handle";
  id: number;
  fields?: object;
  methods?: string[];
}

/** The next entries of something that is sent bit by bit. */
export interface Piece {
  parcel: Parcel;
  done: boolean;
}

/** Crosses as a plain clone of `value`, however deep: for what the package itself has made. */
export class Verbatim {
  readonly value: unknown;

  constructor(value: unknown) {
    this.value = value;
  }
}
