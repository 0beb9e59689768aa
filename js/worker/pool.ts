// One long call on several workers. Each gets a copy of what it is made on, and shares of the work.
import { toOptions } from "../arguments.js";
import { EjnrError } from "../error.js";
import { checkTaskOptions, type Share, throwIfAborted } from "../task.js";
import type { Progress, TaskOptions } from "../types.js";
import type { Connection } from "./connection.js";

const MAX_WORKERS = 64;

export interface Workers {
  /** How many workers share the work, this one included. The result is the same. Default: 1. */
  workers?: number;
}

/** How one call is spread. `Copy` is whatever its shares are made on, in one worker. */
export interface Spread<Copy, Part, Result> {
  /** What the worker at home has already. */
  own: Copy;
  /** Packs that, and gives a way to unpack it in another worker. */
  pack(): Promise<(helper: Connection) => Promise<Copy>>;
  /** More than one lets whoever is done take the next. */
  sharesEach?: number;
  run(worker: Connection, copy: Copy, task: TaskOptions, share: Share): Promise<Part>;
  merge(parts: Part[], task: TaskOptions): Promise<Result> | Result;
}

/** `home` holds the data. The other workers last only as long as the call. */
export class Pool {
  readonly home: Connection;
  readonly #another: () => Connection;

  constructor(home: Connection, another: () => Connection) {
    this.home = home;
    this.#another = another;
  }

  /** Makes a call `alone`, or as `spread` says if the options ask for several workers. */
  async call<Options extends TaskOptions, Copy, Part, Result>(
    options: (Options & Workers) | undefined,
    alone: (options: unknown) => Promise<unknown>,
    spread: (options: Partial<Options>) => Spread<Copy, Part, Result>,
  ): Promise<Result> {
    if (!("workers" in toOptions(options))) return alone(options) as Promise<Result>;
    const { workers = 1, ...given } = toOptions(options);
    if (!Number.isInteger(workers) || workers < 1 || workers > MAX_WORKERS) {
      throw new EjnrError("invalid-option", `option "workers" must be from 1 to ${MAX_WORKERS}`);
    }
    if (workers === 1) return alone(given) as Promise<Result>;
    const { signal, onProgress, ...rest } = given as TaskOptions;
    checkTaskOptions({ signal, onProgress });
    throwIfAborted(signal);
    return this.#spread(workers, { signal, onProgress }, spread(rest as Partial<Options>));
  }

  async #spread<Copy, Part, Result>(
    workers: number,
    { signal, onProgress }: TaskOptions,
    job: Spread<Copy, Part, Result>,
  ): Promise<Result> {
    const ended = new AbortController();
    signal?.addEventListener("abort", () => ended.abort(signal.reason), { signal: ended.signal });
    const shares = workers * (job.sharesEach ?? 1);
    const [fractions, parts] = [new Array<number>(shares).fill(0), new Array<Part>(shares)];
    let next = workers;
    const work = async (worker: Connection, copy: Copy, first: number) => {
      for (let index = first; index < shares; index = next++) {
        const report = ({ stage, fraction = 0 }: Progress) => {
          fractions[index] = fraction;
          onProgress?.({ stage, fraction: fractions.reduce((a, b) => a + b) / shares });
        };
        const task = { signal: ended.signal, onProgress: report };
        parts[index] = await job.run(worker, copy, task, [index, shares]);
      }
    };

    const helpers: Connection[] = [];
    let atHome: Promise<void> | undefined;
    try {
      while (helpers.length < workers - 1) helpers.push(this.#another());
      const unpack = await job.pack();
      atHome = work(this.home, job.own, 0);
      const away = helpers.map(async (helper, at) => work(helper, await unpack(helper), at + 1));
      await Promise.all([atHome, ...away]);
      for (const helper of helpers) helper.close("its share is done");
      return await job.merge(parts, { signal: ended.signal });
    } finally {
      ended.abort();
      for (const helper of helpers) helper.close("the call has ended");
      // Until its own share has stopped, a model at home is still busy.
      await atHome?.catch(() => {});
    }
  }
}
