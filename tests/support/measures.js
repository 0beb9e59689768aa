// Quality, measured through `recommend` and `predict` alone. People are `{ who, heldOut }`.
// `evaluate` cannot take its place: the peers' figures rest on splits that they can repeat in Python,
// and a claim about the engine should not be scored by the engine.
import { readFileSync } from "node:fs";
import { byUser } from "./splits.js";

/** The peers' figures on the splits of seed 1, by dataset. */
export const PEERS = JSON.parse(
  readFileSync(new URL("../fixtures/peer-quality.json", import.meta.url), "utf8"),
);

const sum = (values) => values.reduce((total, value) => total + value, 0);
const gain = (hits) => sum(hits.map((hit, rank) => (hit ? 1 / Math.log2(rank + 2) : 0)));
export const mean = (values) => sum(values) / values.length;
export const rmse = (errors) => Math.sqrt(mean(errors.map((error) => error ** 2)));

/** The users of a hold-out split. One whose every rating was held out is an empty profile. */
export function knownUsers({ train, test }) {
  const trained = new Set(train.map((row) => row.user));
  return Array.from(byUser(test), ([user, heldOut]) => ({
    who: trained.has(user) ? user : [],
    heldOut,
  }));
}

/** Over the whole catalog. A held-out rating above 3 is relevant; people with none are skipped. */
export function ndcg(model, people) {
  const each = people.flatMap(({ who, heldOut }) => {
    const relevant = new Set(heldOut.filter((row) => row.rating > 3).map((row) => row.item));
    if (relevant.size === 0) return [];
    const hits = model.recommend(who).map((pick) => relevant.has(pick.item));
    return gain(hits) / gain([...relevant].slice(0, 10));
  });
  return mean(each);
}

/** Visitors who show their first ratings, and hold the rest out. */
export const showing = (profiles, given) =>
  profiles.map((rows) => ({ who: rows.slice(0, given), heldOut: rows.slice(given) }));

/** Every held-out rating's error, from the least reliable prediction to the most. */
export function errors(model, people) {
  return people
    .flatMap(({ who, heldOut }) => heldOut.map((row) => [model.predict(who, row.item), row]))
    .sort(([a], [b]) => a.reliability - b.reliability)
    .map(([prediction, row]) => Math.abs(prediction.rating - row.rating));
}

export function meanByFifth(values) {
  const size = values.length / 5;
  return [0, 1, 2, 3, 4].map((n) => mean(values.slice(n * size, (n + 1) * size)));
}
