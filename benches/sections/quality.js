// How good the default method's picks and ratings are on random splits, beside the best of the peers.
// The peers take many minutes, so their figures for seeds 1 to 3 are on file. `quality.js SEED` runs
// them again on any seed. Tune on seeds above 10 only.
import {
  errors,
  geometricMean,
  knownUsers,
  mean,
  meanByFifth,
  ndcg,
  PEERS_BY_SEED,
  rmse,
  showing,
} from "../../tests/support/measures.js";
import { fit } from "../../tests/support/models.js";
import { FILES, holdout, readRows, visitors } from "../../tests/support/splits.js";
import { available, peer, table } from "../harness.js";

const RERUN = process.argv.length > 2;
const SEEDS = RERUN ? [process.argv[2]] : ["1", "2", "3"];
const GIVEN = [3, 5, 10, 20];

async function measure(dataset, rows, seed) {
  const { train, test } = holdout(rows, seed);
  const known = knownUsers({ train, test });
  const model = await fit(train);
  const result = { dataset, ndcg: { known: ndcg(model, known) } };
  if (seed === SEEDS[0]) result.errors = errors(model, known);

  const { train: others, profiles } = visitors(rows, seed);
  const host = await fit(others);
  for (const given of GIVEN) result.ndcg[`given-${given}`] = ndcg(host, showing(profiles, given));
  const splits = { train, test, others, profiles, given: GIVEN };
  result.peers = RERUN ? await peer("quality", splits) : PEERS_BY_SEED[seed][dataset];
  for (const each of [model, host]) each.dispose();
  return result;
}

const [results, cells] = [[], []];
for (const dataset of available(Object.keys(FILES))) {
  const [rows, runs] = [readRows(dataset), []];
  for (const seed of SEEDS) runs.push(await measure(dataset, rows, seed));
  results.push(runs[0]);
  for (const people of Object.keys(runs[0].ndcg)) {
    const peersOf = (run) => run.peers[`ndcg-${people}`];
    const over = (figure) => mean(runs.map(figure));
    const peers = Object.keys(peersOf(runs[0])).map((it) => [it, over((run) => peersOf(run)[it])]);
    const ours = over((run) => run.ndcg[people]);
    const ratio = ours / Math.max(...peers.map(([, figure]) => figure));
    cells.push({ dataset, people, ours, peers: Object.fromEntries(peers), ratio });
  }
}
const fixed = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, value.toFixed(4)]));

table(
  `nDCG@10 over the whole catalog, seeds ${SEEDS.join(", ")}: known users, and visitors who show N ratings`,
  cells.map(({ dataset, people, ours, peers, ratio }) => ({
    dataset,
    people,
    ...fixed({ ...peers, blend: ours }),
    "blend / best peer": ratio.toFixed(3),
  })),
);
const ratios = cells.map((cell) => cell.ratio);
console.log(
  `\nGeometric mean ${geometricMean(ratios).toFixed(3)},`,
  `lowest ${Math.min(...ratios).toFixed(3)},`,
  `at least 1 in ${ratios.filter((ratio) => ratio >= 1).length} of ${ratios.length}.`,
);

table(
  `RMSE on a fifth of the ratings, every one predicted, beside Surprise, seed ${SEEDS[0]}`,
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
