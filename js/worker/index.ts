// "ejnr/worker": the calls of "ejnr" as promises, run off the main thread.
import type * as Local from "../index.js";
import type { EngineOptions } from "../types.js";
import { Connection } from "./connection.js";
import { evaluateInPool, type PoolOptions } from "./pool.js";

export { EjnrError } from "../error.js";
export type * from "../evaluation-types.js";
export type * from "../reading-types.js";
export type * from "../types.js";
export type { PoolOptions } from "./pool.js";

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
export interface Recommender extends Handle<Local.Recommender> {}

/** `another` starts one more worker like this one. */
function callsOn(connection: () => Connection, another: () => Connection) {
  const remote = <F>(...path: string[]) =>
    (async (...args: unknown[]) => connection().call(path, args)) as Async<F>;
  return {
    engineInfo: remote<typeof Local.engineInfo>("engineInfo"),
    loadRatings: remote<typeof Local.loadRatings>("loadRatings"),
    generateRatings: remote<typeof Local.generateRatings>("generateRatings"),
    importProfile: remote<typeof Local.importProfile>("importProfile"),
    splitRatings: remote<typeof Local.splitRatings>("splitRatings"),
    evaluate: (ratings: Ratings, options?: PoolOptions<Ratings>) =>
      evaluateInPool(connection(), another, ratings, options),
    Recommender: {
      fit: remote<typeof Local.Recommender.fit>("Recommender", "fit"),
      load: remote<typeof Local.Recommender.load>("Recommender", "load"),
    },
  };
}

function connect(options?: EngineOptions): Connection {
  const connection = new Connection();
  connection.call(["configure"], [options]).catch((error) => connection.close(error.message));
  return connection;
}

/** Starts a worker of your own, with a wasm instance of its own. */
export function startWorker(options?: EngineOptions) {
  const connection = connect(options);
  /** Stops it at once. Pending and later calls reject with the code "worker-failed". */
  const terminate = () => connection.close("the worker was terminated");
  return {
    ...callsOn(
      () => connection,
      () => connect(options),
    ),
    terminate,
    [Symbol.dispose]: terminate,
  };
}

export type EjnrWorker = ReturnType<typeof startWorker>;

let shared: Connection | undefined;
let configured: EngineOptions | undefined;

/** The worker behind this module's exports. It starts at the first call, and again if it dies. */
function sharedConnection(): Connection {
  if (!shared || shared.closed) shared = connect(configured);
  return shared;
}

/** Chooses the shared worker's wasm build for what is loaded from now on. */
export async function configure(options?: EngineOptions): Promise<void> {
  await sharedConnection().call(["configure"], [options]);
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
} = callsOn(sharedConnection, () => connect(configured));
