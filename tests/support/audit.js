// Attacks on published files, by someone who has their bytes and knows everybody else's rows.
import { importFromApp } from "./app-modules.js";

const { countsIn, gainsBetween, guess } = await importFromApp("lib/attack.ts");

/** Guesses the items that gained most between two files. Gives the share of `secret` so found. */
export function recovered(before, after, secret) {
  const guesses = guess(gainsBetween(before, after), secret.length);
  return guesses.filter((item) => secret.includes(item)).length / secret.length;
}

/**
 * How often one can tell whether a file was published with someone whose only item is `item`, by a
 * cut on its count that was found on other files. `publish(isIn)` gives a new file each time.
 */
export function membershipAccuracy(publish, item, trials) {
  const counts = (isIn) =>
    Array.from({ length: trials }, () => countsIn(publish(isIn)).get(item) ?? 0);
  const cut = [...counts(true), ...counts(false)].reduce((a, b) => a + b) / (2 * trials);
  const right = (isIn) => counts(isIn).filter((count) => count > cut === isIn).length;
  return (right(true) + right(false)) / (2 * trials);
}
