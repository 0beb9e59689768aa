import { toList, toOptions } from "./arguments.js";
import { engine } from "./engine.js";
import { EjnrError, guard } from "./error.js";
import type { EvaluateOptions, Evaluation, SplitOptions } from "./evaluation-types.js";
import { Ratings } from "./ratings.js";
import { runTask } from "./task.js";
import { packTime } from "./time.js";
import type { Time } from "./types.js";
import type { PlanHandle, RatingsHandle } from "./wasm/simd/ejnr.js";

type Options = EvaluateOptions<Ratings> | undefined;

type AnySplit = { type: string; test?: Ratings; from?: Time };

/** What one worker measured. Only the engine can read `tallies`. */
export interface Share {
  tallies: unknown;
  memoryBytes: number;
}

const toSweep = (given?: number | readonly number[]) =>
  given == null ? undefined : [given].flat();

/** The engine's reading of the options. */
function planOf(ratings: Ratings, options: Options): PlanHandle {
  const given = toOptions(options);
  if ("workers" in given) {
    throw new EjnrError("invalid-option", 'only the calls of "ejnr/worker" take "workers"');
  }
  const { type, test, ...numbers } = toOptions<AnySplit>(given.split);
  if (numbers.from != null) numbers.from = packTime(numbers.from);
  if ((type === "given") !== (test !== undefined)) {
    throw new EjnrError(
      "invalid-option",
      'a split has "test" if, and only if, its type is "given"',
    );
  }
  const [{ engine }, tested] = [Ratings.handleOf(ratings), Ratings.handleOf(test ?? ratings)];
  if (tested.engine !== engine) {
    throw new EjnrError("invalid-argument", "the test ratings were loaded by another wasm build");
  }
  const plan = new engine.bindings.PlanHandle({ ...given, count: toSweep(given.count) });
  for (const candidate of toList(given.methods ?? [{}], "methods")) {
    const { label, k, rankBy, likesOnly, ...model } = toOptions(candidate);
    const add = model.method === "published" ? "addPublished" : "addCandidate";
    plan[add]({ label, k: toSweep(k), rankBy, likesOnly }, model);
  }
  tested.use((raw) => plan.setSplit(type, numbers, raw));
  return plan;
}

/** Does worker `index`'s share, and hands it to `finish` along with the plan. */
async function runShare<T>(
  ratings: Ratings,
  options: Options,
  [index, of]: [number, number],
  finish: (share: Share, plan: PlanHandle) => T,
): Promise<T> {
  const [handle, plan] = [Ratings.handleOf(ratings), guard(() => planOf(ratings, options))];
  try {
    const start = () => handle.use((raw) => plan.run(raw, index, of));
    const tallies = await runTask(start, toOptions(options));
    return finish({ tallies, memoryBytes: handle.engine.memory.buffer.byteLength }, plan);
  } finally {
    plan.free();
  }
}

function merge(shares: Share[], plan: PlanHandle): Evaluation {
  const report = guard(() => plan.report(shares.map((share) => share.tallies)));
  return { ...report, memoryBytes: shares.reduce((sum, share) => sum + share.memoryBytes, 0) };
}

/** Measures methods on ratings that they have not seen. */
export function evaluate(ratings: Ratings, options?: Options): Promise<Evaluation> {
  return runShare(ratings, options, [0, 1], (share, plan) => merge([share], plan));
}

/** What a pool asks of its workers. */
export const poolSteps = {
  pack: (ratings: Ratings) => Ratings.handleOf(ratings).use((raw) => raw.toBytes()),

  async unpack(bytes: Uint8Array): Promise<Ratings> {
    const loaded = await engine();
    const raw = guard(() => loaded.bindings.RatingsHandle.fromBytes(bytes));
    return new Ratings(loaded, raw);
  },

  run: (ratings: Ratings, options: Options, worker: [index: number, of: number]) =>
    runShare(ratings, options, worker, (share) => share),

  merge(ratings: Ratings, options: Options, shares: Share[]): Evaluation {
    const plan = guard(() => planOf(ratings, options));
    try {
      return merge(shares, plan);
    } finally {
      plan.free();
    }
  },
};

/** A seeded split into ratings to train on and ratings to test on. */
export async function splitRatings(
  ratings: Ratings,
  options?: SplitOptions,
): Promise<{ train: Ratings; test: Ratings }> {
  const handle = Ratings.handleOf(ratings);
  const given = toOptions(options);
  const start = () => handle.use((raw) => raw.holdOut(given));
  const wrap = (raw: RatingsHandle) => new Ratings(handle.engine, raw);
  return runTask(start, given, ([train, test]: RatingsHandle[]) => ({
    train: wrap(train),
    test: wrap(test),
  }));
}
