// Made-up accounts that push one item, after the shilling attacks of Lam and Riedl (2004).
import { mean } from "./measures.js";
import { shuffled } from "./models.js";
import { byUser, groupBy } from "./splits.js";

/** Each item with its ratings, the most rated first. */
export const byFame = (rows) =>
  [...groupBy(rows, "item")].sort((a, b) => b[1].length - a[1].length || a[0] - b[0]);

/** Accounts that each love a well-known item, and then the pushed one. */
export function tinyAccounts(count, known, pushed, time) {
  return Array.from({ length: count }, (_, n) =>
    [known, pushed].map((item, step) => ({
      user: `fake ${known} ${n}`,
      item,
      rating: 5,
      time: time && time + step,
    })),
  ).flat();
}

/**
 * Accounts, `share` of the real ones, that love the pushed item and rate 5% of the others as filler:
 * "random" around the mean of all ratings, "average" around each item's own, and "bandwagon" as
 * "random" but loving the ten best-known items too.
 */
export function fillerAccounts(rows, { kind, share, pushed }, next) {
  const items = byFame(rows).filter(([item]) => item !== pushed);
  const meanOf = (some) => mean(some.map((row) => row.rating));
  const overall = meanOf(rows);
  const normal = () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());
  const around = (center) => Math.min(5, Math.max(1, Math.round(center + 1.1 * normal())));
  const loved = [pushed, ...items.slice(0, kind === "bandwagon" ? 10 : 0).map(([item]) => item)];
  return Array.from({ length: Math.round(share * byUser(rows).size) }, (_, n) => {
    const filler = shuffled(items, next)
      .slice(0, 0.05 * items.length)
      .map(([item, own]) => [item, around(kind === "average" ? meanOf(own) : overall)]);
    const ratings = new Map([...filler, ...loved.map((item) => [item, 5])]);
    return Array.from(ratings, ([item, rating]) => ({ user: `fake ${n}`, item, rating }));
  }).flat();
}
