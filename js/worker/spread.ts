// The calls that a pool can spread: what each copies, and how its shares are put together.
import type { EvaluateOptions, Evaluation } from "../evaluation-types.js";
import type * as T from "../types.js";
import type { Connection } from "./connection.js";
import { Verbatim } from "./parcel.js";
import type { Pool, Workers } from "./pool.js";

export interface PoolOptions<Data> extends EvaluateOptions<Data>, Workers {}

/** Lists differ in cost, and a helper starts late, so they are dealt out in small shares. */
const LIST_SHARES_EACH = 32;

const step = <Result>(worker: Connection, name: string, ...args: unknown[]) =>
  worker.call(["poolSteps", name], args) as Promise<Result>;

const ofModel = <Result>(worker: Connection, name: string, ...args: unknown[]) =>
  worker.call(["Recommender", name], args) as Promise<Result>;

async function packRatings({ home }: Pool, ratings: unknown) {
  const bytes = ratings && (await step(home, "pack", ratings));
  return async (helper: Connection) => bytes && step(helper, "unpack", bytes);
}

export function evaluate<Data>(pool: Pool, ratings: Data, options?: PoolOptions<Data>) {
  const alone = (given: unknown) => pool.home.call(["evaluate"], [ratings, given]);
  return pool.call(options, alone, (plan: EvaluateOptions<Data>) => {
    const test = plan.split?.type === "given" ? plan.split.test : undefined;
    return {
      own: [ratings, test] as unknown[],
      async pack() {
        const both = [await packRatings(pool, ratings), await packRatings(pool, test)];
        return (helper) => Promise.all(both.map((unpack) => unpack(helper)));
      },
      run(worker, [data, test], task, share) {
        const split = test ? { ...plan.split, test } : plan.split;
        return step(worker, "run", data, { ...plan, ...task, split }, share);
      },
      merge: (parts) => step<Evaluation>(pool.home, "merge", ratings, plan, new Verbatim(parts)),
    };
  });
}

export function fit<Model>(pool: Pool, ratings: unknown, options?: T.FitOptions & Workers) {
  const alone = (given: unknown) => ofModel(pool.home, "fit", ratings, given);
  return pool.call(options, alone, (given: T.FitOptions) => ({
    own: ratings,
    pack: () => packRatings(pool, ratings),
    run: (worker, data, task, share) =>
      step(worker, "fitShare", data, { ...given, ...task }, share),
    merge: (parts, task) =>
      step<Model>(pool.home, "fitFromShares", ratings, { ...given, ...task }, new Verbatim(parts)),
  }));
}

/** A model's methods that take `workers`. `alone` is the method as one worker has it. */
export function modelMethods(pool: Pool) {
  type Model = { save(): Promise<Uint8Array> };
  type Alone = (options: unknown) => Promise<unknown>;

  /** The model must not change between its copy and its last share. */
  async function pinned<Result>(
    model: Model,
    call: (pack: () => Promise<(helper: Connection) => Promise<unknown>>) => Promise<Result>,
  ) {
    let pin: number | undefined;
    try {
      return await call(async () => {
        pin = await step(pool.home, "pin", model);
        const bytes = await model.save();
        return (helper) => ofModel(helper, "load", bytes);
      });
    } finally {
      if (pin !== undefined && !pool.home.closed) await step(pool.home, "unpin", pin);
    }
  }

  return {
    recommendAll: (model: Model, alone: Alone, options?: T.RecommendAllOptions & Workers) =>
      pinned(model, (pack) =>
        pool.call(options, alone, (given: T.RecommendAllOptions) => ({
          own: model as unknown,
          pack,
          sharesEach: LIST_SHARES_EACH,
          run: (worker, copy, task, share) =>
            step<T.Lists>(worker, "listsShare", copy, { ...given, ...task }, share),
          merge: joinLists,
        })),
      ),

    neighborGraph: (model: Model, alone: Alone, options?: T.GraphOptions & Workers) =>
      pinned(model, (pack) =>
        pool.call(options, alone, (given: T.GraphOptions) => ({
          own: model as unknown,
          pack,
          run: (worker, copy, task, share) =>
            step(worker, "graphShare", copy, { ...given, ...task }, share),
          merge: (parts, task) =>
            step(pool.home, "mergeGraphs", model, { ...given, ...task }, new Verbatim(parts)),
        })),
      ),
  };
}

function joinLists(parts: T.Lists[]): T.Lists {
  const users = parts.flatMap((part) => part.users);
  const total = parts.reduce((sum, part) => sum + part.picks.length, 0);
  const offsets = new Uint32Array(users.length + 1);
  const [picks, scores] = [new Uint32Array(total), new Float64Array(total)];
  let user = 0;
  for (const part of parts) {
    const start = offsets[user];
    offsets.set(
      part.offsets.map((offset) => start + offset),
      user,
    );
    picks.set(part.picks, start);
    scores.set(part.scores, start);
    user += part.users.length;
  }
  return { users, items: parts[0].items, offsets, picks, scores };
}
