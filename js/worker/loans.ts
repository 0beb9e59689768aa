// What a message leaves with its sender, for the other side to ask for: callbacks, a signal, and
// whatever goes in pieces.
import { nextTurn, throwIfAborted } from "../task.js";
import type { Channel, Key } from "./channel.js";
import { type Parcel, Verbatim } from "./parcel.js";

/** A piece holds the sender for a few milliseconds. */
export const PIECE_ENTRIES = 2048;
const PIECE_MS = 5;

type Step = { done?: boolean; value?: unknown };

/** An iterator, plain or async. */
export interface Reader {
  next(): Step | Promise<Step>;
  return?(): unknown;
}

export class Loans {
  signal: AbortSignal | undefined;
  /** What a callback threw. */
  failure: { error: unknown } | undefined;
  readonly #channel: Channel;
  readonly #cleanUps: (() => unknown)[] = [];

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  /** Takes back all that was lent, and closes the streams that were opened. */
  recall(): void {
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
  }

  /** Keeps a handle from being collected until the recall. */
  keep(handle: object): void {
    this.#cleanUps.push(() => handle);
  }

  callback(callback: (value: unknown) => void): Key {
    return this.#lend((value) => {
      try {
        callback(value);
      } catch (error) {
        this.failure ??= { error };
        throw error;
      }
    });
  }

  /** Lends a function that answers once the signal has fired, or is no longer of interest. */
  watch(signal: AbortSignal): Key {
    this.signal = signal;
    const fired = new Promise((resolve) => {
      const answer = () => resolve(signal.aborted);
      signal.addEventListener("abort", answer);
      this.#cleanUps.push(answer, () => signal.removeEventListener("abort", answer));
    });
    return this.#lend(() => fired);
  }

  /** Lends a function that gives the next piece of a sequence, which it opens at the first ask. */
  pieces(open: () => Reader, add: (parcel: Parcel, value: unknown) => void): Key {
    let reader: Reader | undefined;
    let failure: { error: unknown } | undefined;
    this.#cleanUps.push(() => (async () => reader?.return?.())().catch(() => {}));
    const key = this.#lend(async () => {
      await nextTurn();
      throwIfAborted(this.signal);
      if (failure) throw failure.error;
      const parcel: Parcel = { values: [], holes: [] };
      try {
        reader ??= open();
        const done = await fill(reader, (value) => add(parcel, value));
        if (done) this.#channel.recall(key);
        return new Verbatim({ parcel, done });
      } catch (error) {
        // What came before the failure is read first, and may hold a fault of its own.
        failure = { error };
        return new Verbatim({ parcel, done: false });
      }
    });
    return key;
  }

  #lend(task: (value: unknown) => unknown): Key {
    const key = this.#channel.lend(task);
    this.#cleanUps.push(() => this.#channel.recall(key));
    return key;
  }
}

/** Reads one piece, and says whether it is the last. */
async function fill(reader: Reader, add: (value: unknown) => void): Promise<boolean> {
  const until = performance.now() + PIECE_MS;
  for (let count = 1; count <= PIECE_ENTRIES; count++) {
    const step = reader.next();
    const { done, value } = "then" in step ? await step : step;
    if (done) return true;
    add(value);
    // A file's chunk is a piece by itself, since its stream may stall before the next.
    const isText = typeof value === "string" && "then" in step;
    if (isText || value instanceof ArrayBuffer || ArrayBuffer.isView(value)) break;
    if (count % 64 === 0 && performance.now() > until) break;
  }
  return false;
}
