// The paper's Table 8 and Figures 8 to 11: every method on five datasets. Jester takes the longest;
// name datasets after the script to run only those.
import { evaluate, loadRatings } from "ejnr";
import { available, dataPath, ms, quantile, ratio, table } from "../harness.js";
import { DATASETS, fixed, knn, MODELS, PROTOCOL, SIMILARITIES } from "../paper.js";

/** How many test users each similarity is timed on, pair by pair and through posting lists. */
const TIMED_USERS = 30;

async function accuracy(dataset, ratings, { k, likeAbove, relevantFrom, sample }) {
  const methods = [...SIMILARITIES.map((name) => knn(name, { k, likeAbove })), ...MODELS, {}];
  const plan = { ...PROTOCOL, methods, relevantFrom, sample, count: 5 };
  const { protocol, results } = await evaluate(ratings, plan);
  const row = ({ label, mae, spread, coverage, precision, recall, ndcg, time }) => ({
    method: label,
    MAE: `${fixed(mae)} ± ${fixed(spread.mae)}`,
    coverage: fixed(coverage),
    "precision@5": fixed(precision),
    "recall@5": fixed(recall),
    "nDCG@5": fixed(ndcg),
    build: ms(time.build),
    prediction: ms(time.neighbors + time.prediction),
  });
  table(`${dataset}, K ${k}. ${protocol}`, results.map(row));
}

async function speed(dataset, ratings, { k, likeAbove, densityThreshold }) {
  // Its accuracy aside, the genetic similarity takes the same time under any weights.
  const settings = { k, likeAbove, geneticWeights: [1, 0.5, 0, -0.5, -1] };
  const plan = { ...PROTOCOL, split: { type: "paper", repeats: 1 }, sample: TIMED_USERS };
  const timeOf = async (similarity, kernel, more) => {
    const methods = Array(3).fill(knn(similarity, { ...settings, kernel, ...more }));
    const { results } = await evaluate(ratings, { ...plan, methods });
    return quantile(
      results.map(({ time }) => time.neighbors + time.prediction),
      0.5,
    );
  };
  const bitset = await timeOf("ejnr", "bitset", { densityThreshold });
  const times = {};
  for (const name of SIMILARITIES) {
    times[name] = [await timeOf(name, "sparse"), await timeOf(name, "columns")];
  }
  const rows = Object.entries(times).map(([similarity, [pairwise, posting]]) => ({
    similarity,
    "pair by pair": ms(pairwise),
    "of Algorithm 1's": ratio(pairwise / bitset),
    "posting lists": ms(posting),
    "of EJNR's": ratio(posting / times.ejnr[1]),
  }));
  table(
    `${dataset}: predicting for ${TIMED_USERS} test users. Algorithm 1 takes ${ms(bitset)}`,
    rows,
  );
}

const named = process.argv.slice(2).filter((name) => name in DATASETS);
for (const dataset of available(named.length > 0 ? named : Object.keys(DATASETS))) {
  const ratings = await loadRatings(dataPath(dataset));
  await accuracy(dataset, ratings, DATASETS[dataset]);
  await speed(dataset, ratings, DATASETS[dataset]);
  ratings.dispose();
}
