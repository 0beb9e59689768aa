import { median } from "./math";

export const REPEATS = 3;
/** Browsers round their clocks to as much as a millisecond, so a run should last at least this long. */
export const ENOUGH_MS = 50;

/**
 * The results of a few runs after a warm-up. A first run that outlasts the reader's patience has
 * warmed itself up, and stands alone.
 */
export async function repeat<T>(run: () => Promise<T>, patienceMs = 2000) {
  const start = performance.now();
  const first = await run();
  if (performance.now() - start > patienceMs) return [first];
  const results: T[] = [];
  while (results.length < REPEATS) results.push(await run());
  return results;
}

export interface Timing {
  ms: number;
  fastest: number;
  slowest: number;
  runs: number;
}

export const timingOf = (times: number[]): Timing => ({
  ms: median(times),
  fastest: Math.min(...times),
  slowest: Math.max(...times),
  runs: times.length,
});

/** The one with the best median, and all whose range overlaps its range. */
export function tiedForBest<T extends Timing>(timings: T[]) {
  const best = timings.reduce((a, b) => (b.ms < a.ms ? b : a));
  return timings.filter(({ fastest }) => fastest <= best.slowest);
}

/** A timing as the columns of a CSV file, such as "medianMsPerPerson". */
export const timingColumns = ({ ms, fastest, slowest, runs }: Timing, of = "") => ({
  [`medianMs${of}`]: ms,
  [`fastestMs${of}`]: fastest,
  [`slowestMs${of}`]: slowest,
  runs,
});

/** The mean time of some work, which is done again until the clock can tell. */
export async function timeEnough(work: () => Promise<unknown>) {
  const start = performance.now();
  let done = 0;
  do {
    await work();
    done++;
  } while (performance.now() - start < ENOUGH_MS);
  return (performance.now() - start) / done;
}
