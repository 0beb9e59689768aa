import { isBytes, toOptions } from "./arguments.js";
import { engine } from "./engine.js";
import { guard } from "./error.js";
import { type Input, piecesOf, toInputs } from "./files.js";
import { Ratings } from "./ratings.js";
import type * as T from "./reading-types.js";
import { isRecord, noteFields, packItems, packRows } from "./rows.js";
import { checkTaskOptions, nextTurn, runTask, throwIfAborted } from "./task.js";
import type { TaskOptions } from "./types.js";
import type { RatingsHandle, ReaderHandle, Task } from "./wasm/simd/ejnr.js";

const SLICE_MS = 10;
const PIECE_BYTES = 1 << 16;
const PIECE_ROWS = 1 << 12;
/** The share of the progress that reading takes; packing the ratings takes the rest. */
const READING = 0.8;
/** The share of a zip's reading that its arrival takes. */
const ARRIVAL = 0.3;

/** Reads ratings from rows, from a file, or from several files such as a dataset's folder. */
export async function loadRatings(
  source: T.RatingsSource,
  options?: T.LoadOptions,
): Promise<Ratings> {
  const [{ catalog, ...given }, loaded] = [toOptions(options), await engine()];
  const reading = new Reading(given, () => loaded.bindings.ReaderHandle.ofRatings(given));
  const feed = async () => {
    const listed = toArray(source);
    await (isRecords(listed) ? reading.rows(listed) : reading.files(listed as T.Files));
    if (catalog !== undefined && catalog !== null) await reading.catalog(toArray(catalog));
  };
  return reading.run(feed, (raw: RatingsHandle) => new Ratings(loaded, raw));
}

/** Turns a person's Letterboxd, IMDb or movielens.org export into a profile for these ratings. */
export async function importProfile(
  source: T.Files,
  ratings: Ratings,
  options?: TaskOptions,
): Promise<T.ImportedProfile> {
  const [given, handle] = [toOptions(options), Ratings.handleOf(ratings)];
  const start = () =>
    handle.use((raw) => handle.engine.bindings.ReaderHandle.ofProfile(raw, given));
  const reading = new Reading(given, start);
  return reading.run(
    () => reading.files(source),
    (imported: T.ImportedProfile) => imported,
  );
}

/** Makes up realistic ratings, with exactly these counts and titles that say they are generated. */
export async function generateRatings(options?: T.GenerateOptions): Promise<Ratings> {
  const [given, loaded] = [toOptions(options), await engine()];
  const start = () => loaded.bindings.generate(given);
  return runTask(start, given, (raw: RatingsHandle) => new Ratings(loaded, raw));
}

/** Makes an array of any other list, such as a `Set` or what a generator yields. */
function toArray(source: unknown): unknown {
  const isList = typeof source === "object" && source && Symbol.iterator in source;
  return isList && !Array.isArray(source) && !isBytes(source)
    ? Array.from(source as Iterable<unknown>)
    : source;
}

function isRecords(source: unknown): source is readonly unknown[] {
  return Array.isArray(source) && isRecord(source[0]);
}

/** Feeds the engine's reader, with progress and pauses. */
class Reading {
  readonly #options: T.LoadOptions;
  /** Absent while a task holds it. */
  #raw: ReaderHandle | undefined;
  #pausedAt = performance.now();
  /** The fields that rows have had so far, and which of them holds what. */
  readonly #names = new Set<string>();
  #fields: T.ColumnsRead | undefined;
  /** Takes the next piece of records, of which the first has this number. */
  #push = (records: unknown[], first: number) => this.#pushRows(records, first);
  /** Progress stays here once the ratings are in. */
  #floor = 0;

  constructor(options: T.LoadOptions, start: () => ReaderHandle) {
    checkTaskOptions(options);
    this.#options = options;
    this.#raw = guard(start);
  }

  async run<Raw, Result>(feed: () => Promise<void>, finish: (raw: Raw) => Result) {
    try {
      throwIfAborted(this.#options.signal);
      await feed();
      return await this.#task(
        (raw) => raw.finish(),
        (done) => READING + done * (1 - READING),
        finish,
      );
    } finally {
      this.#raw?.free();
    }
  }

  async rows(rows: readonly unknown[]): Promise<void> {
    for (let first = 0; first < rows.length; first += PIECE_ROWS) {
      this.#push(Array.from(rows.slice(first, first + PIECE_ROWS)), first);
      await this.#breathe((READING * first) / rows.length);
    }
  }

  /** Reads items, or files, as the catalog. */
  async catalog(source: unknown): Promise<void> {
    this.#floor = READING;
    this.#use((raw) => raw.beginCatalog());
    this.#push = (items, first) => this.#use((raw) => raw.describe(packItems(items, first), first));
    await (isRecords(source) ? this.rows(source) : this.files(source as T.Files));
  }

  #pushRows(rows: unknown[], first: number): void {
    if (noteFields(rows, this.#names, this.#options.columns ?? {}) || !this.#fields) {
      this.#fields = this.#use((raw) => raw.fields([...this.#names])) as T.ColumnsRead;
    }
    const columns = packRows(rows, first, this.#fields);
    this.#use((raw) => raw.push(first, ...columns));
  }

  async files(files: T.Files): Promise<void> {
    const all = await toInputs(files);
    const places = this.#use((raw) => raw.select(all.map((input) => input.name)));
    const inputs = Array.from(places, (place) => all[place]);
    const sized = inputs.every((input) => input.size);
    const weights = inputs.map((input) => (sized && input.size) || 1);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    let behind = 0;
    for (const [place, input] of inputs.entries()) {
      await this.#file(input, (done) => (READING * (behind + done * weights[place])) / total);
      behind += weights[place];
    }
  }

  async #file(input: Input, overall: (done: number) => number): Promise<void> {
    let [arrived, share] = [0, 1];
    let [rows, first]: [unknown[], number] = [[], 0];
    for await (const piece of piecesOf(input, PIECE_BYTES, this.#options.signal)) {
      if ("row" in piece) {
        if (rows.push(piece.row) < PIECE_ROWS) continue;
        this.#push(rows, first);
        [rows, first] = [[], first + PIECE_ROWS];
        await this.#breathe(undefined);
        continue;
      }
      if (arrived === 0) this.#use((raw) => raw.begin(input.name, input.size));
      if (this.#use((raw) => raw.write(piece))) share = ARRIVAL;
      arrived += piece.length;
      await this.#breathe(input.size && overall(share * Math.min(1, arrived / input.size)));
    }
    throwIfAborted(this.#options.signal);
    if (rows.length > 0) this.#push(rows, first);
    if (arrived === 0) return;
    await this.#task(
      (raw) => raw.end(),
      (done) => overall(share + done * (1 - share)),
      (raw: ReaderHandle) => {
        this.#raw = raw;
      },
    );
    await this.#breathe(overall(1));
  }

  #use<Result>(call: (raw: ReaderHandle) => Result): Result {
    return guard(() => call(this.#raw as ReaderHandle));
  }

  /** Hands the reader over to a task. */
  #task<Raw, Result>(
    start: (raw: ReaderHandle) => Task,
    overall: (done: number) => number,
    finish: (raw: Raw) => Result,
  ): Promise<Result> {
    const { signal, onProgress } = this.#options;
    const raw = this.#raw as ReaderHandle;
    this.#raw = undefined;
    const options: TaskOptions = {
      signal,
      onProgress: ({ stage, fraction = 0 }) =>
        onProgress?.({
          stage: stage || "reading",
          fraction: Math.max(this.#floor, overall(fraction)),
        }),
    };
    return runTask(() => start(raw), options, finish);
  }

  async #breathe(fraction: number | undefined): Promise<void> {
    if (performance.now() - this.#pausedAt >= SLICE_MS) {
      const reached = this.#floor || fraction;
      this.#options.onProgress?.({ stage: "reading", fraction: reached });
      await nextTurn();
      this.#pausedAt = performance.now();
    }
    throwIfAborted(this.#options.signal);
  }
}
