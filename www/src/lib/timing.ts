import { median } from "./math";

export const REPEATS = 3;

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
