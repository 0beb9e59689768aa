// The paper's Table 2 and Figures 3, 5 and 7, and the SmartCat post's comparison.
import { evaluate, loadRatings } from "ejnr";
import { paper } from "../../scripts/lib/paper.js";
import { available, dataPath, ms, ratio, table } from "../harness.js";
import { fixed, knn, PROTOCOL } from "../paper.js";

const ERRORS = { ...PROTOCOL, ranking: "none" };
const total = ({ time }) => time.neighbors + time.prediction;

async function show(title, ratings, options, rowsOf) {
  const { protocol, results } = await evaluate(ratings, options);
  table(`${title}. ${protocol}`, rowsOf(results));
}

/** A row for each label, and a column for each value of `key`. */
const across = (key, measure) => (results) =>
  [...new Set(results.map((result) => result.label))].map((label) => {
    const own = results.filter((result) => result.label === label);
    const cells = own.map((result) => [`${key} ${result[key]}`, fixed(result[measure])]);
    return { [measure]: label, ...Object.fromEntries(cells) };
  });

function table2(ratings) {
  const { k, mae } = paper.table2;
  const methods = ["per-item", "per-user"].flatMap((neighborhood) =>
    ["ejnr", "jnr"].map((name) =>
      knn(name, { label: `${name}, ${neighborhood}`, neighborhood, k }),
    ),
  );
  const published = Object.entries(mae).flatMap(([name, errors]) =>
    errors.map((error, at) => ({ label: `${name}, published`, k: k[at], mae: error })),
  );
  return show("Table 2", ratings, { ...ERRORS, methods }, (results) =>
    across("k", "mae")([...published, ...results]),
  );
}

function figure3(ratings) {
  const methods = [
    knn("pearson", { label: "stars", k: 150 }),
    knn("pearson", { label: "likes", k: 150, likesOnly: true }),
  ];
  return show("Figure 3", ratings, { ...PROTOCOL, methods, count: [2, 5, 10, 20] }, (results) =>
    results.map(({ label, count, precision, recall }) => ({
      label,
      N: count,
      precision: fixed(precision),
      recall: fixed(recall),
    })),
  );
}

function figure5(ratings) {
  const similarityBins = [0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 1];
  return show(
    "Figure 5",
    ratings,
    { ...ERRORS, methods: [knn("jaccard")], similarityBins },
    ([result]) =>
      result.errorBySimilarity.map(({ from, to, votes, mae }) => ({
        Jaccard: `${from} to ${to}`,
        votes,
        MAE: fixed(mae),
      })),
  );
}

function figure7(ratings) {
  const methods = ["ejnr", "jnr"].flatMap((name) =>
    [0, 0.002, 0.006, 0.01, 0.02, 0.05, 1].map((densityThreshold) =>
      knn(name, {
        label: `${name}, ${densityThreshold}`,
        k: 300,
        kernel: "bitset",
        densityThreshold,
      }),
    ),
  );
  const options = { ...ERRORS, methods, split: { type: "paper", repeats: 2 }, sample: 100 };
  return show("Figure 7, and Table 2's times: Algorithm 1", ratings, options, (results) =>
    results.map((result) => ({
      "density threshold": result.label,
      time: ms(total(result)),
      "of EJNR's with none": ratio(total(result) / total(results[0])),
    })),
  );
}

function smartCat(ratings, dataset) {
  const rule = {
    similarity: "centered-cosine",
    aggregation: "deviation-from-mean",
    k: [100, 300, 1e6],
  };
  const methods = ["user-knn", "item-knn"].map((method) => ({ label: method, method, ...rule }));
  const options = { ...ERRORS, methods, split: { type: "k-fold", folds: 10 } };
  return show(`SmartCat on ${dataset}`, ratings, options, (results) =>
    results.map((result) => ({
      method: result.label,
      K: result.k === 1e6 ? "all" : result.k,
      RMSE: fixed(result.rmse),
      coverage: fixed(result.coverage),
      "a fold, all K": ms(total(result)),
    })),
  );
}

function catalog(ratings) {
  const methods = [
    knn("ejnr", { label: "EJNR by predicted rating", k: 300, rankBy: "rating" }),
    knn("ejnr", { label: "EJNR by score", k: 300 }),
    { method: "popular" },
    { method: "blend" },
  ];
  return show("The whole catalog", ratings, { methods, sample: 1000 }, (results) =>
    results.map(({ label, precision, ndcg }) => ({
      label,
      "precision@10": precision.toFixed(4),
      "nDCG@10": ndcg.toFixed(4),
    })),
  );
}

for (const dataset of available(["ml-100k", "ml-1m"])) {
  const ratings = await loadRatings(dataPath(dataset));
  const figures = dataset === "ml-1m" ? [table2, figure3, figure5, figure7, catalog] : [];
  for (const figure of [...figures, smartCat]) await figure(ratings, dataset);
}
