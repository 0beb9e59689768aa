// Each figure's latest run. It is kept while the reader is in another view.
import { type Signal, signal } from "@preact/signals";
import { type Job, lastingJob } from "../../state/job";
import type { Result } from "./conduct";

interface Run {
  job: Job<Result>;
  /** What the job was started with. */
  settings: Signal<string>;
  /** The reader pressed Run, so it goes on wherever they go. */
  asked?: boolean;
  inView?: boolean;
}

const runs = new Map<string, Run>();

export function runOf(name: string) {
  const run = runs.get(name) ?? { job: lastingJob<Result>(), settings: signal("") };
  runs.set(name, run);
  return run;
}

/** A run that began unasked and has been scrolled past must not keep a wanted one waiting. */
export function makeWay() {
  const busy = [...runs.values()].filter(({ job }) => job.busy);
  const unwanted = busy.filter(({ asked, inView }) => !asked && !inView);
  if (unwanted.length < busy.length) for (const { job } of unwanted) job.reset();
}

/** Nor may it hold up the jobs of another view. */
export function leave(run: Run) {
  run.inView = false;
  if (run.job.busy && !run.asked) run.job.reset();
}
