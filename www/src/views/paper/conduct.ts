// How an experiment is run: once for its accuracy, or in rounds for its time.
import type { Candidate, EvaluateOptions, EvaluationResult } from "ejnr";
import type { Ratings } from "ejnr/worker";
import { clamp, mean } from "../../lib/math";
import { ENOUGH_MS, type Timing, timingOf } from "../../lib/timing";
import type { Lab } from "../../state/job";

export type Options = EvaluateOptions<Ratings>;
export type Trial = Candidate & { label: string; options?: Options };

/** What can be timed, in milliseconds: the whole fit, or the rest for one person. */
const CLOCKS = {
  fit: ({ time }: EvaluationResult) => time.build,
  search: ({ time, users }: EvaluationResult) => time.neighbors / users,
  answer: ({ time, users }: EvaluationResult) => (time.neighbors + time.prediction) / users,
};

export interface Experiment {
  trials: Trial[];
  options: Options;
  timed?: { clock: keyof typeof CLOCKS; runs: number };
}

export interface Result extends EvaluationResult {
  trial: Trial;
  protocol: string;
  /** A timed experiment has a result for each run, and this is its time. */
  ms?: number;
}

/** A trial that takes longer than this has warmed itself up, and is run only once. */
const PATIENCE_MS = 1500;
/** A run stops short of enough timed work if the untimed work around it would take this long. */
const RUN_MS = 150;
const MOST_COPIES = 25;

/** The seed is the same for each trial, and so are the splits. */
export async function* conduct(
  lab: Lab,
  { trials, options, timed }: Experiment,
): AsyncIterable<Result[]> {
  const rounds = 1 + (timed?.runs ?? 0);
  const evaluate = async (index: number, round = 0, copies = 1): Promise<Result[]> => {
    const trial = trials[index];
    const { options: own, ...candidate } = trial;
    const doing = !timed ? "Evaluating" : round ? `Run ${round} of ${timed.runs}:` : "Warming up";
    const done = round * trials.length + index;
    const { results, protocol } = await lab.engine.evaluate(lab.ratings, {
      ...options,
      ...own,
      methods: Array(copies).fill(candidate),
      onProgress: lab.step(`${doing} ${trial.label}`, done, rounds * trials.length),
    });
    return results.map((result) => ({ ...result, index, trial, protocol }));
  };

  if (!timed) {
    for (const index of trials.keys()) yield await evaluate(index);
    return;
  }

  // The trials take turns, so that a slow spell of the device widens every spread and moves no median.
  const copies = new Map(trials.map((_, index) => [index, 1]));
  for (let round = 0; round < rounds; round++) {
    for (const [index, wanted] of copies) {
      const start = performance.now();
      const results = await evaluate(index, round, wanted);
      const wholeMs = (performance.now() - start) / wanted;
      const ms = mean(results.map(CLOCKS[timed.clock]));
      const timedMs = timed.clock === "fit" ? ms : ms * results[0].users;
      const enough = Math.min(Math.ceil(ENOUGH_MS / timedMs), Math.floor(RUN_MS / wholeMs));

      const standsAlone = round === 0 && wholeMs > PATIENCE_MS;
      if (standsAlone) copies.delete(index);
      else copies.set(index, clamp(enough, 1, MOST_COPIES));
      if (round > 0 || standsAlone) yield [{ ...results[0], ms }];
    }
  }
}

/** The results of each trial, in the order of the trials. */
export function byTrial(results: Result[]) {
  const groups: Result[][] = [];
  for (const result of results) groups[result.index] = [...(groups[result.index] ?? []), result];
  return groups.filter(Boolean);
}

/** The results of each method, which may have been tried in several ways. */
export const byMethod = <Row extends { label: string }>(rows: Row[]) =>
  [...new Set(rows.map((row) => row.label))].map((label) =>
    rows.filter((row) => row.label === label),
  );

export type Timed = Result & Timing;

/** One row for each trial of a timed experiment. */
export const timings = (results: Result[]): Timed[] =>
  byTrial(results).map((runs) => ({ ...runs[0], ...timingOf(runs.map(({ ms = 0 }) => ms)) }));
