// How good the default method's picks and ratings are, beside the best of the peers.
// The peers take many minutes, so their figures for seed 1 are on file. `quality.js SEED` runs them
// again on any seed. Tune on seeds above 10 only.
import { loadRatings, Recommender } from "ejnr";
import {
  errors,
  knownUsers,
  mean,
  meanByFifth,
  ndcg,
  PEERS,
  rmse,
  showing,
} from "../../tests/support/measures.js";
import { FILES, holdout, readRows, visitors } from "../../tests/support/splits.js";
import { available, megabytes, peer, table } from "../harness.js";

const RERUN = process.argv.length > 2;
const SEED = process.argv[2] ?? "1";
const GIVEN = [3, 5, 10, 20];

const fit = async (rows) => Recommender.fit(await loadRatings(rows));

async function measure(dataset) {
  const rows = readRows(dataset);
  const { train, test } = holdout(rows, SEED);
  const known = knownUsers({ train, test });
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
  result.peers = RERUN ? await peer("quality", splits) : PEERS[dataset];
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
    ...fixed({ ...peers.rmse, blend: rmse(errors) }),
  })),
);

table(
  "MAE of those predictions, by fifth of reliability",
  results.map(({ dataset, errors }) => {
    const [lowest, second, third, fourth, highest] = meanByFifth(errors);
    return { dataset, ...fixed({ lowest, second, third, fourth, highest }) };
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
