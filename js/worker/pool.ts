// `evaluate` on several workers. Each gets a copy of the ratings and a share of the work.
import { toOptions } from "../arguments.js";
import { EjnrError } from "../error.js";
import type { EvaluateOptions, Evaluation } from "../evaluation-types.js";
import { checkTaskOptions, throwIfAborted } from "../task.js";
import type { Progress } from "../types.js";
import type { Connection } from "./connection.js";
import { Verbatim } from "./parcel.js";

const MAX_WORKERS = 64;

export interface PoolOptions<Data> extends EvaluateOptions<Data> {
  /** How many workers share the work, this one included. The measures do not change. Default: 1. */
  workers?: number;
}

const step = (worker: Connection, name: string, ...args: unknown[]) =>
  worker.call(["poolSteps", name], args);

/** `home` holds the ratings. The other workers last only as long as the call. */
export async function evaluateInPool<Data>(
  home: Connection,
  another: () => Connection,
  ratings: Data,
  options?: PoolOptions<Data>,
): Promise<Evaluation> {
  const whole = (given: unknown) =>
    home.call(["evaluate"], [ratings, given]) as Promise<Evaluation>;
  if (!("workers" in toOptions(options))) return whole(options);
  const { workers = 1, ...given } = toOptions(options);
  if (!Number.isInteger(workers) || workers < 1 || workers > MAX_WORKERS) {
    throw new EjnrError("invalid-option", `option "workers" must be from 1 to ${MAX_WORKERS}`);
  }
  if (workers === 1) return whole(given);

  checkTaskOptions(given);
  const { signal, onProgress, ...plan } = given;
  throwIfAborted(signal);
  const ended = new AbortController();
  signal?.addEventListener("abort", () => ended.abort(signal.reason), { signal: ended.signal });
  const fractions = new Array<number>(workers).fill(0);
  const run = (worker: Connection, data: unknown, split: unknown, index: number) => {
    const task = {
      signal: ended.signal,
      onProgress({ stage, fraction = 0 }: Progress) {
        fractions[index] = fraction;
        onProgress?.({ stage, fraction: fractions.reduce((a, b) => a + b) / workers });
      },
    };
    return step(worker, "run", data, { ...plan, ...task, split }, [index, workers]);
  };

  const helpers: Connection[] = [];
  try {
    while (helpers.length < workers - 1) helpers.push(another());
    const test = plan.split?.type === "given" ? plan.split.test : undefined;
    const bytes = await step(home, "pack", ratings);
    const testBytes = test && (await step(home, "pack", test));
    const shares = await Promise.all([
      run(home, ratings, plan.split, 0),
      ...helpers.map(async (helper, at) => {
        const split = test
          ? { ...plan.split, test: await step(helper, "unpack", testBytes) }
          : plan.split;
        return run(helper, await step(helper, "unpack", bytes), split, at + 1);
      }),
    ]);
    return (await step(home, "merge", ratings, plan, new Verbatim(shares))) as Evaluation;
  } finally {
    ended.abort();
    for (const helper of helpers) helper.close("the evaluation has ended");
  }
}
