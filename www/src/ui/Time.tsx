import { duration } from "../lib/format";
import type { Timing } from "../lib/timing";

/** A measured time. Zero means only that the clock did not tick. */
export const measured = (ms: number) => (ms > 0 ? duration(ms) : "too short to time");

/** The median, give or take half the range. */
export function Time({ ms, fastest, slowest, runs }: Timing) {
  if (ms <= 0) return <span class="spread-of">{measured(ms)}</span>;
  const spread = Math.round((50 * (slowest - fastest)) / ms);
  // Past 100%, "give or take" would reach below zero.
  const range = spread < 100 ? `±${spread}%` : "erratic";
  return (
    <>
      {duration(ms)} <span class="spread-of">{runs > 1 ? range : "once"}</span>
    </>
  );
}
