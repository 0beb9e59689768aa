import { toId, toIds, toList } from "./arguments.js";
import type { Engine } from "./engine.js";
import { EjnrError } from "./error.js";
import { Handle } from "./handle.js";
import type { Film, Item, PastEvent, Summary } from "./reading-types.js";
import type { Activity, Id, RatingArrays } from "./types.js";
import type { RatingsHandle } from "./wasm/simd/ejnr.js";

/** An immutable dataset, which any number of models can share. `loadRatings` makes one. */
export class Ratings {
  readonly summary: Summary;
  readonly #handle: Handle<RatingsHandle>;

  /** @internal */
  constructor(engine: Engine, raw: RatingsHandle) {
    this.#handle = new Handle("Ratings", engine, raw);
    this.summary = raw.summary();
  }

  /** @internal */
  static handleOf(ratings: Ratings): Handle<RatingsHandle> {
    if (ratings instanceof Ratings) return ratings.#handle;
    throw new EjnrError(
      "invalid-argument",
      "expected the Ratings that `await loadRatings(...)` gives",
    );
  }

  /** The item's description, from the catalog or else from the rows. */
  item(id: Id): Item | undefined {
    return this.#handle.use((raw) => raw.item(toId(id, "an item")));
  }

  /** Every description, in id order. Items that nobody rated are listed too. */
  catalog(): Item[] {
    return this.#handle.use((raw) => raw.catalog());
  }

  /**
   * The id of each film, or `undefined` where none fits or several do. "The Godfather" finds
   * "Godfather, The", and the year may be one off. Of two works, only the better match gets an id.
   */
  matchItems(films: readonly Film[]): (string | undefined)[] {
    const given = Array.from(toList(films, "the films"), (film) => {
      const { title, year, originalTitle, isFilm } = film ?? {};
      const [id, imdb, letterboxd] = [film?.id, film?.imdb, film?.letterboxd].map((each) =>
        each?.toString(),
      );
      return { title, year, originalTitle, isFilm, id, imdb, letterboxd };
    });
    return this.#handle.use((raw) => raw.matchItems(given));
  }

  /** The groups of ids under which the catalog lists one film, each with the most rated first. */
  duplicateItems(): string[][] {
    return this.#handle.use((raw) => raw.duplicateItems());
  }

  /** Up to five stars as ratings on this scale, where over three stars is a like. */
  fromStars(stars: readonly number[]): number[] {
    const given = Float64Array.from(toList(stars, "the stars"), (each) => {
      if (Number.isFinite(each) && 0 <= each && each <= 5) return each;
      throw new EjnrError("invalid-rating", `stars are numbers up to 5, not ${String(each)}`);
    });
    return this.#handle.use((raw) => raw.fromStars(given));
  }

  /** Every user, in id order. */
  users(): Activity[] {
    return this.#handle.use((raw) => raw.users());
  }

  /** Every rated item, in id order. */
  items(): Activity[] {
    return this.#handle.use((raw) => raw.items());
  }

  /** A user's ratings, as a profile. */
  ratingsOf(user: Id): { item: string; rating: number }[] {
    return this.#handle.use((raw) => raw.ratingsOf(toId(user, "a user")));
  }

  /** A user's events, oldest first. An item may recur. */
  historyOf(user: Id): PastEvent[] {
    const events = this.#handle.use((raw): PastEvent[] => raw.historyOf(toId(user, "a user")));
    return events.map((it) => (it.time === undefined ? it : { ...it, time: new Date(it.time) }));
  }

  /** How often each rating was given, lowest first. */
  histogram(): { rating: number; count: number }[] {
    return this.#handle.use((raw) => raw.histogram());
  }

  /** A copy of all the ratings. */
  toArrays(): RatingArrays {
    return this.#handle.use((raw) => raw.toArrays());
  }

  /** The same dataset, as if these users had never been in it. */
  without(users: readonly Id[] | ReadonlySet<Id>): Ratings {
    return new Ratings(
      this.#handle.engine,
      this.#handle.use((raw) => raw.without(toIds(users, "users"))),
    );
  }

  /** Frees this handle at once. Models fitted on it stay valid. */
  dispose(): void {
    this.#handle.replace();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
