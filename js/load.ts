import { packRatingOf, toId, toOptions } from "./arguments.js";
import { engine } from "./engine.js";
import { EjnrError, guard } from "./error.js";
import { bytesOf, type Input, toInputs } from "./files.js";
import { Ratings } from "./ratings.js";
import type * as T from "./reading-types.js";
import { checkTaskOptions, nextTurn, runTask, throwIfAborted } from "./task.js";
import type { RatingRow, TaskOptions } from "./types.js";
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
  const [given, loaded] = [toOptions(options), await engine()];
  const reading = new Reading(given, () => loaded.bindings.ReaderHandle.ofRatings(given));
  const feed = () => (isRows(source) ? reading.rows(source) : reading.files(source));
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

function isRows(source: T.RatingsSource): source is readonly RatingRow[] {
  if (!Array.isArray(source)) return false;
  const [first] = source;
  return first?.constructor === Object ? !("bytes" in first) : first?.user !== undefined;
}

/** Feeds the engine's reader, with progress and pauses. */
class Reading {
  readonly #options: TaskOptions;
  /** Absent while a task holds it. */
  #raw: ReaderHandle | undefined;
  #pausedAt = performance.now();

  constructor(options: TaskOptions, start: () => ReaderHandle) {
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

  async rows(rows: readonly RatingRow[]): Promise<void> {
    for (let first = 0; first < rows.length; first += PIECE_ROWS) {
      const piece = Array.from(rows.slice(first, first + PIECE_ROWS));
      const users = column(piece, first, (row) => toId(row?.user, "the user"));
      const items = column(piece, first, (row) => toId(row.item, "the item"));
      const ratings = new Float32Array(column(piece, first, packRatingOf));
      this.#use((raw) => raw.push(first, users, items, ratings));
      await this.#breathe((READING * first) / rows.length);
    }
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
    for await (const bytes of bytesOf(input, PIECE_BYTES, this.#options.signal)) {
      if (arrived === 0) this.#use((raw) => raw.begin(input.name, input.size));
      if (this.#use((raw) => raw.write(bytes))) share = ARRIVAL;
      arrived += bytes.length;
      await this.#breathe(input.size && overall(share * Math.min(1, arrived / input.size)));
    }
    throwIfAborted(this.#options.signal);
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
        onProgress?.({ stage: stage || "reading", fraction: overall(fraction) }),
    };
    return runTask(() => start(raw), options, finish);
  }

  async #breathe(fraction: number | undefined): Promise<void> {
    if (performance.now() - this.#pausedAt >= SLICE_MS) {
      this.#options.onProgress?.({ stage: "reading", fraction });
      await nextTurn();
      this.#pausedAt = performance.now();
    }
    throwIfAborted(this.#options.signal);
  }
}

/** One field of each row. An error names its row. */
function column<Value>(rows: RatingRow[], first: number, read: (row: RatingRow) => Value): Value[] {
  return rows.map((row, place) => {
    try {
      return read(row);
    } catch (error) {
      if (!(error instanceof EjnrError)) throw error;
      throw new EjnrError(error.code, `rows[${first + place}]: ${error.message}`);
    }
  });
}
