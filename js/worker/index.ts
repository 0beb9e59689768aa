// "ejnr/worker": the calls of "ejnr" as promises, run off the main thread.
import type * as Local from "../index.js";
import type { EngineOptions } from "../types.js";
import { Connection } from "./connection.js";
import { Pool, type Workers } from "./pool.js";
import * as spread from "./spread.js";

export { EjnrError } from "../error.js";
export type * from "../evaluation-types.js";
export type * from "../reading-types.js";
export type * from "../types.js";
export type { Workers } from "./pool.js";
export type { PoolOptions } from "./spread.js";

/** A type of "ejnr" with this module's handles in the place of its own. */
type Remote<T> = T extends Local.Ratings
  ? Ratings
  : T extends Local.Recommender
    ? Recommender
    : T extends { train: Local.Ratings }
      ? { [Key in keyof T]: Remote<T[Key]> }
      : T;

type Async<F> = F extends (...args: infer Args) => infer Result
  ? (...args: { [I in keyof Args]: Remote<Args[I]> }) => Promise<Remote<Awaited<Result>>>
  : F;

type Handle<T> = { readonly [Key in keyof T]: Async<T[Key]> } & AsyncDisposable;

/** A dataset in a worker. It works only with the worker that loaded it. */
export interface Ratings extends Handle<Local.Ratings> {}
/** A model in a worker. */
export interface Recommender extends Handle<Local.Recommender> {
  recommendAll(options?: Local.RecommendAllOptions & Workers): Promise<Local.Lists>;
  neighborGraph(options?: Local.GraphOptions & Workers): Promise<Local.NeighborGraph>;
}

function callsOn(pool: () => Pool) {
  const remote = <F>(...path: string[]) =>
    (async (...args: unknown[]) => pool().home.call(path, args)) as Async<F>;
  return {
    engineInfo: remote<typeof Local.engineInfo>("engineInfo"),
    loadRatings: remote<typeof Local.loadRatings>("loadRatings"),
    generateRatings: remote<typeof Local.generateRatings>("generateRatings"),
    importProfile: remote<typeof Local.importProfile>("importProfile"),
    splitRatings: remote<typeof Local.splitRatings>("splitRatings"),
    evaluate: (ratings: Ratings, options?: spread.PoolOptions<Ratings>) =>
      spread.evaluate(pool(), ratings, options),
    Recommender: {
      fit: (ratings: Ratings, options?: Local.FitOptions & Workers) =>
        spread.fit<Recommender>(pool(), ratings, options),
      load: remote<typeof Local.Recommender.load>("Recommender", "load"),
    },
  };
}

function connect(options?: EngineOptions): Connection {
  const connection = new Connection();
  connection.call(["configure"], [options]).catch((error) => connection.close(error.message));
  return connection;
}

/** A worker, and a way to start more like it, with the options that are in force by then. */
function startPool(options: () => EngineOptions | undefined): Pool {
  const pool = new Pool(connect(options()), () => connect(options()));
  pool.home.overrides = spread.modelMethods(pool);
  return pool;
}

/** Starts a worker of your own, with a wasm instance of its own. */
export function startWorker(options?: EngineOptions) {
  const pool = startPool(() => options);
  /** Stops it at once. Pending and later calls reject with the code "worker-failed". */
  const terminate = () => pool.home.close("the worker was terminated");
  return {
    ...callsOn(() => pool),
    terminate,
    [Symbol.dispose]: terminate,
  };
}

export type EjnrWorker = ReturnType<typeof startWorker>;

let shared: Pool | undefined;
let configured: EngineOptions | undefined;

/** The worker behind this module's exports. It starts at the first call, and again if it dies. */
function sharedPool(): Pool {
  if (!shared || shared.home.closed) shared = startPool(() => configured);
  return shared;
}

/** Chooses the shared worker's wasm build for what is loaded from now on. */
export async function configure(options?: EngineOptions): Promise<void> {
  await sharedPool().home.call(["configure"], [options]);
  configured = options;
}

export const {
  engineInfo,
  evaluate,
  generateRatings,
  importProfile,
  loadRatings,
  Recommender,
  splitRatings,
} = callsOn(sharedPool);
