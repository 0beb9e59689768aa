// Quality, measured through `recommend` and `predict` alone. People are `{ who, heldOut }`.
// `evaluate` cannot take its place: the peers' figures rest on splits that they can repeat in Python,
// and a claim about the engine should not be scored by the engine.
import { readFileSync } from "node:fs";
import { byUser } from "./splits.js";

const fixture = (name) => JSON.parse(readFileSync(new URL(`../fixtures/${name}`, import.meta.url)));
/** The peers' figures on the random splits, by seed and then by dataset. */
export const PEERS_BY_SEED = fixture("peer-quality.json");
export const PEERS = PEERS_BY_SEED[1];
/** Those on the splits in time. */
export const TIMED_PEERS = fixture("peer-timed.json");

const sum = (values) => values.reduce((total, value) => total + value, 0);
const gain = (hits) => sum(hits.map((hit, rank) => (hit ? 1 / Math.log2(rank + 2) : 0)));
export const mean = (values) => sum(values) / values.length;
export const geometricMean = (values) => Math.exp(mean(values.map(Math.log)));
export const rmse = (errors) => Math.sqrt(mean(errors.map((error) => error ** 2)));

/** The users of a hold-out split. One whose every rating was held out is an empty profile. */
export function knownUsers({ train, test }) {
  const trained = new Set(train.map((row) => row.user));
  return Array.from(byUser(test), ([user, heldOut]) => ({
    who: trained.has(user) ? user : [],
    heldOut,
  }));
}

/** The mean nDCG@10 of cases that each have a `profile`, or a user's id, and the `wanted` items. */
export function ndcgOfCases(model, cases, options) {
  const each = cases.map(({ profile, wanted }) => {
    const hits = model.recommend(profile, options).map((pick) => wanted.includes(pick.item));
    return gain(hits) / gain(wanted.slice(0, 10));
  });
  return mean(each);
}

/** Over the whole catalog. A held-out rating above 3 is relevant; people with none are skipped. */
export function ndcg(model, people) {
  const cases = people.map(({ who, heldOut }) => ({
    profile: who,
    wanted: heldOut.filter((row) => row.rating > 3).map((row) => row.item),
  }));
  return ndcgOfCases(
    model,
    cases.filter(({ wanted }) => wanted.length > 0),
  );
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
