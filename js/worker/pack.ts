// Makes parcels.
import type { Channel, Key } from "./channel.js";
import { Loans, PIECE_ENTRIES, type Reader } from "./loans.js";
import { type Handle, type Parcel, type Token, Verbatim } from "./parcel.js";

const PIECE_BYTES = 1 << 21;
/** No call looks deeper into an argument, which may be part of a large graph with cycles. */
const ARGUMENT_DEPTH = 5;

/** What differs between the two ends. */
export interface Side {
  /** Whether values are the package's own results: plain trees, whose buffers can be given away. */
  owns: boolean;
  toHandle(object: object): Handle | undefined;
  fromHandle(handle: Handle): unknown;
}

/** Where a value lies: how deep, and whether within a list's entry, such as a row. */
interface Place {
  depth: number;
  inEntry: boolean;
}

const TOP: Place = { depth: 0, inEntry: false };

type Holder = Record<string | number, unknown>;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

/** Packs the values of one message. */
export class Packer {
  readonly transfer: ArrayBuffer[] = [];
  readonly loans: Loans;
  readonly #side: Side;
  #holes: Parcel["holes"] = [];

  constructor(channel: Channel) {
    this.loans = new Loans(channel);
    this.#side = channel.side;
  }

  pack(values: unknown[]): Parcel {
    this.#holes = [];
    return { values: this.#copyList(values, TOP), holes: this.#holes };
  }

  #copyList(list: readonly unknown[], place: Place): unknown[] {
    const copy = Array.from(list);
    for (let at = 0; at < copy.length; at++) this.#settle(copy as never, at, place);
    return copy;
  }

  #copyFields(object: object, { depth }: Place, inEntry: boolean): object {
    const [copy, place] = [{ ...object }, { depth: depth + 1, inEntry }];
    for (const field in copy) this.#settle(copy, field, place);
    return copy;
  }

  /** Replaces a field of a copy with something that can be cloned. */
  #settle(holder: Holder, field: string | number, place: Place): void {
    const value = holder[field];
    const token = this.#tokenFor(value, place);
    if (token) {
      holder[field] = undefined;
      this.#holes.push([holder, field, token]);
    } else if (isObject(value)) {
      holder[field] = this.#copy(value, typeof field === "number", place);
    }
  }

  #copy(object: object, isEntry: boolean, place: Place): unknown {
    if (object instanceof Verbatim) return object.value;
    if (this.#isUnread(object, place)) return Array.isArray(object) ? [] : {};
    if (Array.isArray(object)) return this.#copyList(object, { ...place, depth: place.depth + 1 });
    if (ArrayBuffer.isView(object) && this.#side.owns) {
      const buffer = object.buffer as ArrayBuffer;
      if (!this.transfer.includes(buffer)) this.transfer.push(buffer);
    }
    if (Object.getPrototypeOf(object) !== Object.prototype) return object;
    return this.#copyFields(object, place, place.inEntry || (isEntry && place.depth > 0));
  }

  /** Whether no call would look inside: it lies too deep, or is a row's list of other objects. */
  #isUnread(object: object, { depth, inEntry }: Place): boolean {
    if (this.#side.owns || object instanceof Date) return false;
    return depth >= ARGUMENT_DEPTH || (inEntry && Array.isArray(object) && isObject(object[0]));
  }

  #tokenFor(value: unknown, place: Place): Token | undefined {
    if (typeof value === "symbol") return { kind: "symbol", description: value.description };
    if (typeof value === "function") {
      // Nothing calls a row's functions, and a million rows must not make a million loans.
      const key = place.inEntry ? "nothing" : this.loans.callback(value as () => void);
      return { kind: "callback", key, name: value.name };
    }
    if (!isObject(value) || value instanceof Verbatim || value instanceof Date) return undefined;
    const handle = this.#side.toHandle(value);
    if (handle) this.loans.keep(value);
    if (handle || this.#isUnread(value, place)) return handle;
    if (Array.isArray(value)) {
      if (value.length <= PIECE_ENTRIES) return undefined;
      return { kind: "array", key: this.#list(value.slice(), place) };
    }
    const isPlain = Object.getPrototypeOf(value) === Object.prototype;
    if (isPlain && !(Symbol.asyncIterator in value || Symbol.iterator in value)) return undefined;
    if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return this.#bytes(value);
    // Node clones a File as a Blob, which has no name.
    if (value instanceof File) {
      return { kind: "file", blob: value, name: value.webkitRelativePath || value.name };
    }
    if (value instanceof Blob || value instanceof WebAssembly.Module) return undefined;
    if (value instanceof URL) return { kind: "url", href: value.href };
    if (value instanceof AbortSignal) {
      return { kind: "signal", key: this.loans.watch(value), aborted: value.aborted };
    }
    if (value instanceof Error) {
      const { name, message, cause } = value;
      const hidden = this.#copyFields("cause" in value ? { cause } : {}, place, true);
      return { kind: "error", name, message, own: this.#copyFields(value, place, true), hidden };
    }
    if (value instanceof Response) {
      const { body, url, ok, status, headers } = value;
      const own = this.#copyFields({ body }, place, false) as { body: unknown };
      return { kind: "response", own, hidden: { url, ok, status }, headers: [...headers] };
    }
    return this.#sequence(value, place) ?? this.#instance(value, place);
  }

  #sequence(value: object, place: Place): Token | undefined {
    // Not every browser can transfer a stream, or iterate one.
    if (value instanceof ReadableStream) {
      const open = () => {
        const reader = value.getReader();
        return { next: () => reader.read(), return: () => reader.cancel() };
      };
      return { kind: "stream", key: this.#pieces(open, place) };
    }
    if (Symbol.asyncIterator in value) {
      const open = () => (value as AsyncIterable<unknown>)[Symbol.asyncIterator]();
      const path = "path" in value ? String(value.path) : undefined;
      return { kind: "async", key: this.#pieces(open, place), path };
    }
    if (!(Symbol.iterator in value) || (place.inEntry && !(value instanceof Set))) return undefined;
    if (value instanceof Set) return { kind: "set", key: this.#list([...value], place) };
    const isFileList = globalThis.FileList && value instanceof FileList;
    return {
      kind: isFileList ? "array" : "iterable",
      key: this.#list(value as Iterable<unknown>, place),
    };
  }

  /** An object of a class, with what its getters give. */
  #instance(object: object, place: Place): Token {
    const [hidden, inner] = [{} as Holder, { depth: place.depth + 1, inEntry: place.depth > 0 }];
    const own = this.#copyFields(object, place, inner.inEntry);
    for (
      let layer = object;
      layer && layer !== Object.prototype;
      layer = Object.getPrototypeOf(layer)
    ) {
      for (const name of Object.getOwnPropertyNames(layer)) {
        // With a `then`, the stand-in would be taken for a promise that never settles.
        if (name in own || name in hidden || name === "then") continue;
        try {
          const value = (object as Holder)[name];
          if (typeof value === "function" && inner.inEntry) continue;
          hidden[name] = typeof value === "function" ? value.bind(object) : value;
          this.#settle(hidden, name, inner);
        } catch (error) {
          const thrown = this.#copyFields({ error }, place, true) as { error: unknown };
          this.#holes.push([hidden, name, { kind: "throws", own: thrown }]);
        }
      }
    }
    return { kind: "instance", own, hidden };
  }

  /** A clone of a view would copy all of its buffer, however little of it the view shows. */
  #bytes(value: ArrayBuffer | ArrayBufferView): Token | undefined {
    const [buffer, start] = "buffer" in value ? [value.buffer, value.byteOffset] : [value, 0];
    if (this.#side.owns || buffer.byteLength <= PIECE_BYTES) return undefined;
    const bytes = new Uint8Array(buffer, start, value.byteLength);
    function* slices() {
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
        yield bytes.slice(at, at + PIECE_BYTES);
      }
    }
    const type = Reflect.get(value, Symbol.toStringTag) as string;
    const key = this.#list(slices(), TOP);
    return { kind: "bytes", key, length: bytes.length, type };
  }

  #list(list: Iterable<unknown>, place: Place): Key {
    return this.#pieces(() => list[Symbol.iterator](), place);
  }

  #pieces(open: () => Reader, place: Place): Key {
    const inner = { ...place, depth: place.depth + 1 };
    return this.loans.pieces(open, ({ values, holes }, value) => {
      this.#holes = holes;
      this.#settle(values as never, values.push(value) - 1, inner);
    });
  }
}
