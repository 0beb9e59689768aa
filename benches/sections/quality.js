// How good the default method's picks and ratings are, beside the best of the peers.
// The peers take many minutes, so their figures for seed 1 are on file. `quality.js SEED` runs them
// again on any seed. Tune on seeds above 10 only.
import { readFileSync } from "node:fs";
import { loadRatings, Recommender } from "ejnr";
import { available, megabytes, peer, table } from "../harness.js";
import { byUser, FILES, holdout, readRows, visitors } from "../splits.js";

const RERUN = process.argv.length > 2;
const SEED = process.argv[2] ?? "1";
const GIVEN = [3, 5, 10, 20];
const ON_FILE = JSON.parse(readFileSync(new URL("../peers/quality.json", import.meta.url), "utf8"));

const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const gain = (hits) => sum(hits.map((hit, rank) => (hit ? 1 / Math.log2(rank + 2) : 0)));
const fit = async (rows) => Recommender.fit(await loadRatings(rows));

/** Over the whole catalog. A held-out rating above 3 is relevant; people with none are skipped. */
function ndcg(model, people) {
  const each = people.flatMap(({ who, heldOut }) => {
    const relevant = new Set(heldOut.filter((row) => row.rating > 3).map((row) => row.item));
    if (relevant.size === 0) return [];
    const hits = model.recommend(who).map((pick) => relevant.has(pick.item));
    return gain(hits) / gain([...relevant].slice(0, 10));
  });
  return mean(each);
}

const showing = (profiles, given) =>
  profiles.map((rows) => ({ who: rows.slice(0, given), heldOut: rows.slice(given) }));

/** Every held-out rating's error, from the least reliable prediction to the most. */
function errors(model, people) {
  return people
    .flatMap(({ who, heldOut }) => heldOut.map((row) => [model.predict(who, row.item), row]))
    .sort(([a], [b]) => a.reliability - b.reliability)
    .map(([prediction, row]) => Math.abs(prediction.rating - row.rating));
}

async function measure(dataset) {
  const rows = readRows(dataset);
  const { train, test } = holdout(rows, SEED);
  const trained = new Set(train.map((row) => row.user));
  const known = Array.from(byUser(test), ([user, heldOut]) => ({
    who: trained.has(user) ? user : [],
    heldOut,
  }));
  const model = await fit(train);
  const result = { dataset, ndcg: { known: ndcg(model, known) }, published: {} };
  result.errors = errors(model, known);

  const { train: others, profiles } = visitors(rows, SEED);
  const host = await fit(others);
  const published = await Recommender.load(host.publish());
  for (const given of GIVEN) {
    result.ndcg[`given-${given}`] = ndcg(host, showing(profiles, given));
    result.published[`given-${given}`] = ndcg(published, showing(profiles, given));
  }
  const splits = { train, test, others, profiles, given: GIVEN };
  result.peers = RERUN ? await peer("quality", splits) : ON_FILE[dataset];
  const whole = await fit(rows);
  result.sizes = { saved: whole.save().length, published: whole.publish().length };
  for (const each of [model, host, published, whole]) each.dispose();
  return result;
}

const results = [];
for (const dataset of available(Object.keys(FILES))) results.push(await measure(dataset));

const cells = results.flatMap(({ dataset, ndcg, peers: all }) =>
  Object.entries(ndcg).map(([people, ours]) => {
    const peers = all[`ndcg-${people}`];
    return { dataset, people, ours, peers, ratio: ours / Math.max(...Object.values(peers)) };
  }),
);
const fixed = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, value.toFixed(4)]));

table(
  `nDCG@10 over the whole catalog, seed ${SEED}: known users, and visitors who show N ratings`,
  cells.map(({ dataset, people, ours, peers, ratio }) => ({
    dataset,
    people,
    ...fixed({ ...peers, blend: ours }),
    "blend / best peer": ratio.toFixed(3),
  })),
);
const ratios = cells.map((cell) => cell.ratio);
console.log(
  `\nGeometric mean ${Math.exp(mean(ratios.map(Math.log))).toFixed(3)},`,
  `lowest ${Math.min(...ratios).toFixed(3)},`,
  `at least 1 in ${ratios.filter((ratio) => ratio >= 1).length} of ${ratios.length}.`,
);

table(
  "RMSE on a fifth of the ratings, every one predicted, beside Surprise",
  results.map(({ dataset, errors, peers }) => ({
    dataset,
    ...fixed({ ...peers.rmse, blend: Math.sqrt(mean(errors.map((error) => error ** 2))) }),
  })),
);

table(
  "MAE of those predictions, by fifth of reliability",
  results.map(({ dataset, errors }) => {
    const size = errors.length / 5;
    const fifths = ["lowest", "second", "third", "fourth", "highest"].map((name, n) => [
      name,
      mean(errors.slice(n * size, (n + 1) * size)),
    ]);
    return { dataset, ...fixed(Object.fromEntries(fifths)) };
  }),
);

table(
  "nDCG@10 of the published model, for the same visitors",
  results.flatMap(({ dataset, ndcg, published, peers }) =>
    Object.entries(published).map(([people, ours]) => {
      const { popular } = peers[`ndcg-${people}`];
      return { dataset, people, ...fixed({ popular, published: ours, blend: ndcg[people] }) };
    }),
  ),
);

table(
  "The size of a model of the whole dataset, uncompressed",
  results.map(({ dataset, sizes }) => ({
    dataset,
    "save()": megabytes(sizes.saved),
    "publish()": megabytes(sizes.published),
  })),
);
