// Long work for the race and the paper. Jobs take turns, so that none disturbs another's timing,
// and each has threads of its own, so that the page stays live and stopping is immediate.
import { batch, effect, signal } from "@preact/signals";
import type { EngineOptions } from "ejnr";
import { type Ratings, startWorker } from "ejnr/worker";
import { type Dataset, dataset } from "./dataset";
import { build, type Engine } from "./engine";

export interface Bench {
  engine: Engine;
  ratings: Ratings;
}

export interface Lab extends Bench {
  data: Dataset;
  /** Aborts when the job ends, whichever way. */
  signal: AbortSignal;
  /** The same ratings on one more thread. */
  open(options: EngineOptions): Promise<Bench>;
  /** Names the step that begins, and returns what reports the progress within it. */
  step(label: string, done: number, total: number): (progress: { fraction?: number }) => void;
}

export type Work<Row> = (lab: Lab) => AsyncIterable<Row[]>;

let queue = Promise.resolve();

export class Job<Row> {
  readonly rows = signal<Row[]>([]);
  readonly state = signal<"idle" | "queued" | "running" | "stopped" | "done">("idle");
  readonly progress = signal<{ label: string; fraction?: number }>({ label: "" });
  readonly error = signal<unknown>();
  /** What the rows were computed from. */
  data?: Dataset;
  #controller = new AbortController();

  get busy() {
    return this.state.value === "queued" || this.state.value === "running";
  }

  start(data: Dataset, work: Work<Row>) {
    this.reset();
    const controller = new AbortController();
    const { signal } = controller;
    this.#controller = controller;
    this.data = data;
    this.progress.value = { label: "Waiting for another run to finish" };
    this.state.value = "queued";
    const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
    const run = () =>
      this.#run(data, work, signal).catch((error) => {
        if (signal.aborted) return;
        this.error.value = error;
        this.stop();
      });
    queue = queue.then(async () => {
      if (!signal.aborted) await Promise.race([run(), ended]);
      controller.abort();
    });
  }

  stop() {
    this.#controller.abort();
    this.state.value = "stopped";
  }

  reset() {
    this.#controller.abort();
    batch(() => {
      this.rows.value = [];
      this.error.value = undefined;
      this.state.value = "idle";
    });
  }

  async #run(data: Dataset, work: Work<Row>, signal: AbortSignal) {
    const open = async (options: EngineOptions) => {
      signal.throwIfAborted();
      const engine = startWorker(options);
      signal.addEventListener("abort", () => engine.terminate());
      return { engine, ratings: await data.read(engine) };
    };
    const step: Lab["step"] = (label, done, total) => {
      const report = ({ fraction = 0 }) => {
        if (!signal.aborted) this.progress.value = { label, fraction: (done + fraction) / total };
      };
      report({});
      return report;
    };

    this.state.value = "running";
    step(`Reading ${data.title}`, 0, 1);
    for await (const rows of work({
      ...(await open({ build: build.value })),
      data,
      signal,
      open,
      step,
    })) {
      signal.throwIfAborted();
      this.rows.value = [...this.rows.value, ...rows];
    }
    signal.throwIfAborted();
    this.state.value = "done";
  }
}

/** A job that outlives its view: it goes on, and keeps its rows, until other data is opened. */
export function lastingJob<Row>() {
  const job = new Job<Row>();
  effect(() => {
    if (job.data !== dataset.value) job.reset();
  });
  return job;
}
