import { packRating, toBytes, toId, toIds, toList, toOptions } from "./arguments.js";
import { type Engine, engineFor } from "./engine.js";
import { EjnrError } from "./error.js";
import { Handle } from "./handle.js";
import { Ratings } from "./ratings.js";
import { runTask, type Share } from "./task.js";
import type * as T from "./types.js";
import type { Item, ModelHandle } from "./wasm/simd/ejnr.js";
import { itemsOf, packWho } from "./who.js";

/** What one worker has made of a fit's graph of items, if the fit has one. */
type FitShare = { k: number } | null;

/** A fitted model. */
export class Recommender {
  /** The options that it was fitted with, and the defaults that it chose. */
  readonly settings: T.Settings;
  /** Of a published model, its privacy guarantee and what it holds. Otherwise `undefined`. */
  readonly published: T.Contents | undefined;
  readonly #handle: Handle<ModelHandle>;

  private constructor(engine: Engine, raw: ModelHandle) {
    this.#handle = new Handle("Recommender", engine, raw);
    this.settings = raw.settings();
    this.published = raw.contents();
  }

  static async fit(ratings: Ratings, options?: T.FitOptions): Promise<Recommender> {
    const [handle, given] = [Ratings.handleOf(ratings), toOptions(options)];
    const start = () => handle.use((raw) => handle.engine.bindings.ModelHandle.fit(raw, given));
    return runTask(start, given, (raw: ModelHandle) => new Recommender(handle.engine, raw));
  }

  /** A model from the bytes that `save` or `publish` gave. Nothing is learned again. */
  static async load(
    bytes: ArrayBuffer | ArrayBufferView,
    options?: T.TaskOptions,
  ): Promise<Recommender> {
    const [stored, given] = [toBytes(bytes, "a model"), toOptions(options)];
    const loaded = await engineFor(stored);
    const start = () => loaded.bindings.ModelHandle.load(stored, given);
    return runTask(start, given, (raw: ModelHandle) => new Recommender(loaded, raw));
  }

  /** The best items that `who` has not had; with `repeats`, those that they have had too. */
  recommend(who: T.Who, options?: T.RecommendOptions): T.Recommendation[] {
    return this.#handle.use((raw) => raw.recommend(packWho(who), packRequest(toOptions(options))));
  }

  /** Every user's list, with the items and scores that `recommend` gives. */
  async recommendAll(options?: T.RecommendAllOptions): Promise<T.Lists> {
    return Recommender.steps.listsShare(this, options, [0, 1]);
  }

  /** The best items that no member has rated. */
  recommendForGroup(whos: readonly T.Who[], options?: T.GroupOptions): T.GroupRecommendation[] {
    const { strategy, ...request } = toOptions(options);
    const members = Array.from(toList(whos, "a group"), packWho);
    return this.#handle.use((raw) =>
      raw.recommendForGroup(members, strategy, packRequest(request)),
    );
  }

  /** The rating that `who` would give an item, which the model need not know. */
  predict(who: T.Who, item: T.Id): T.Prediction {
    return this.#handle.use((raw) => raw.predict(packWho(who), toId(item, "an item")));
  }

  /** The parts that add up to an item's score and to its predicted rating. */
  explain(who: T.Who, item: T.Id, options?: T.ExplainOptions): T.Explanation {
    return this.#handle.use((raw) =>
      raw.explain(packWho(who), toId(item, "an item"), toOptions(options)),
    );
  }

  /** The ids in a profile that the model has never seen, which other calls skip. */
  unknownItems(profile: readonly T.ProfileEntry[]): string[] {
    return this.#handle.use((raw) =>
      [...new Set(itemsOf(profile))].filter((item) => !raw.knowsItem(item)),
    );
  }

  /** `undefined` where the measure is, as it always is for two users with nothing in common. */
  similarity(who: T.Who, user: T.Id): number | undefined {
    return this.#fitted((raw) => raw.similarity(packWho(who), toId(user, "a user")));
  }

  itemSimilarity(a: T.Id, b: T.Id): number | undefined {
    return this.#fitted((raw) => raw.itemSimilarity(toId(a, "an item"), toId(b, "an item")));
  }

  similarUsers(who: T.Who, options?: T.CountOptions): T.Neighbor[] {
    return this.#fitted((raw) => raw.similarUsers(packWho(who), toOptions(options)));
  }

  /** The items most like this one, which need only be in the catalog. */
  similarItems(item: T.Id, options?: T.SimilarOptions): T.Neighbor[] {
    return this.#handle.use((raw) =>
      raw.similarItems(toId(item, "an item"), packRequest(toOptions(options))),
    );
  }

  /** Computes every user's, or every item's, nearest neighbors. */
  async neighborGraph(options?: T.GraphOptions): Promise<T.NeighborGraph> {
    return Recommender.steps.graphShare(this, options, [0, 1]);
  }

  /**
   * Adds or changes a rating; with none, a like. The user and the item may be new. Neighbors follow
   * at once, and learned parts at the next `refresh`.
   */
  rate(user: T.Id, item: T.Id, rating?: number): void {
    this.#fitted((raw) =>
      raw.rate(toId(user, "a user"), toId(item, "an item"), packRating(rating)),
    );
  }

  /** Removes a rating. Returns whether there was one. */
  unrate(user: T.Id, item: T.Id): boolean {
    return this.#fitted((raw) => raw.unrate(toId(user, "a user"), toId(item, "an item")));
  }

  /** Brings the learned parts (biases, item weights, factors) up to date with `rate` and `unrate`. */
  async refresh(options?: T.TaskOptions): Promise<void> {
    const given = toOptions(options);
    const start = () => this.#fitted((raw) => raw.refreshed(given));
    return runTask(start, given, (fresh: ModelHandle) => this.#handle.replace(fresh));
  }

  /** Everything that the model holds, its users' ids and ratings included. */
  save(): Uint8Array {
    return this.#handle.use((raw) => raw.save());
  }

  /**
   * An item-only model for visitors' browsers, differentially private for each person by default. It
   * is learned anew from the ratings as they stand, whichever method was fitted. Each call draws new
   * noise, so each file that you give out adds to what can be learned of a person.
   */
  publish(options?: T.PublishOptions): Uint8Array {
    return this.#fitted((raw) => raw.publish(toOptions(options)));
  }

  /** What of this model's data a file that it published lacks. It is exact: keep it to yourself. */
  leftOut(published: ArrayBuffer | ArrayBufferView): T.LeftOut {
    return this.#fitted((raw) => raw.leftOut(toBytes(published, "a published model")));
  }

  /** The item's description, where the model has one. */
  item(id: T.Id): Item | undefined {
    return this.#handle.use((raw) => raw.item(toId(id, "an item")));
  }

  /** Every description that the model has, in id order. */
  catalog(): Item[] {
    return this.#handle.use((raw) => raw.catalog());
  }

  /** Frees the model at once. */
  dispose(): void {
    if (this.#handle.disposed) return;
    this.#handle.use((raw) => raw.ensureIdle());
    this.#handle.replace();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal The steps of the calls that a pool of workers shares out. */
  static readonly steps = {
    listsShare(model: Recommender, options: T.RecommendAllOptions | undefined, share: Share) {
      const given = withOnly(packRequest(toOptions(options)));
      return runTask<T.Lists>(
        () => model.#fitted((raw) => raw.recommendAll(given, ...share)),
        given,
      );
    },

    graphShare(model: Recommender, options: T.GraphOptions | undefined, share: Share) {
      const given = withOnly(toOptions(options));
      const start = () => model.#fitted((raw) => raw.neighborGraph(given, ...share));
      return runTask<T.NeighborGraph>(start, given);
    },

    mergeGraphs(model: Recommender, options: T.GraphOptions, shares: T.NeighborGraph[]) {
      const given = withOnly(options);
      const start = () => model.#fitted((raw) => raw.mergeGraphs(given, shares, shares[0].ids));
      return runTask<T.NeighborGraph>(start, given);
    },

    fitShare(ratings: Ratings, options: T.FitOptions, share: Share) {
      const handle = Ratings.handleOf(ratings);
      const { fitShare } = handle.engine.bindings.ModelHandle;
      return runTask<FitShare>(
        () => handle.use((raw) => fitShare(raw, options, ...share)),
        options,
      );
    },

    fitFromShares(ratings: Ratings, options: T.FitOptions, shares: FitShare[]) {
      const [handle, [first]] = [Ratings.handleOf(ratings), shares];
      if (!first) return Recommender.fit(ratings, options);
      const { fitFromShares } = handle.engine.bindings.ModelHandle;
      const start = () => handle.use((raw) => fitFromShares(raw, options, shares, first.k));
      return runTask(start, options, (raw: ModelHandle) => new Recommender(handle.engine, raw));
    },

    /** Keeps a model busy between its shares, until the function that it gives is called. */
    pin(model: Recommender): () => void {
      const pinned = model.#fitted((raw) => raw.pin());
      return () => pinned.free();
    },
  };

  /** For a call that needs the ratings. The build that only serves has no code for these. */
  #fitted<Result>(call: (raw: ModelHandle) => Result): Result {
    if (this.#handle.use(() => !this.published)) return this.#handle.use(call);
    throw new EjnrError(
      "unsupported",
      "a published model holds no users' ratings: it serves only recommend, recommendForGroup, predict and explain for profiles, and similarItems",
    );
  }
}

function withOnly<Options extends T.TaskOptions & { only?: readonly T.Id[] }>(options: Options) {
  return { ...options, only: optionalIds(options.only, "only") };
}

function optionalIds(ids: readonly T.Id[] | ReadonlySet<T.Id> | undefined, what: string) {
  return ids == null ? undefined : toIds(ids, what);
}

function packRequest<Options extends T.RecommendOptions>({ include, exclude, ...rest }: Options) {
  return {
    ...rest,
    include: optionalIds(include, "include"),
    exclude: optionalIds(exclude, "exclude"),
  };
}
