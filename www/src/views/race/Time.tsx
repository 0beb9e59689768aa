import { duration } from "../../lib/format";
import type { Timing } from "../../lib/timing";

/** The median, give or take half the range. */
export function Time({ ms, fastest, slowest, runs }: Timing) {
  const spread = Math.round((50 * (slowest - fastest)) / ms) || 0;
  return (
    <>
      {duration(ms)} <span class="spread-of">{runs > 1 ? `±${spread}%` : "once"}</span>
    </>
  );
}
