// Our evaluation, similarities and factor models against Surprise's, and two workers against one.
import { evaluate, loadRatings, Recommender, splitRatings } from "ejnr";
import * as worker from "ejnr/worker";
import { available, dataPath, ms, peer, ratio, scratchFile, table, time } from "../harness.js";

/** Surprise's defaults. */
const [k, factors, epochs] = [40, 100, 20];
const REPEATED = { budget: 5000 };

function csvOf(name, ratings) {
  const lines = ({ id }) => ratings.ratingsOf(id).map((it) => `${id},${it.item},${it.rating}\n`);
  return scratchFile(`ml-1m-${name}.csv`, ratings.users().flatMap(lines).join(""));
}

const against = (work, ours, theirs) => ({
  work,
  ours: ms(ours),
  Surprise: ms(theirs),
  "times as fast": ratio(theirs / ours),
});
const errors = (ours, theirs) => ({ MAE: ours.toFixed(4), "its MAE": theirs?.toFixed(4) });

const fitTime = (ratings, options, then) =>
  time(async () => {
    const model = await Recommender.fit(ratings, options);
    await then?.(model);
    model.dispose();
  }, REPEATED);

async function againstSurprise(ratings) {
  const { train, test } = await splitRatings(ratings);
  const files = {
    everything: csvOf("all", ratings),
    train: csvOf("80", train),
    test: csvOf("20", test),
  };
  const theirs = await peer("surprise_baselines", { ...files, k, factors, epochs });
  const run = (options) => evaluate(ratings, { methods: [options], ranking: "none" });
  const maeOf = async (options) => (await run(options)).results[0].mae;
  const rows = [];

  const asKnnBasic = { k, neighborhood: "per-item", aggregation: "weighted-mean" };
  for (const [settings, more] of Object.entries({ "KNNBasic's": asKnnBasic, "our default": {} })) {
    const options = { method: "user-knn", ...more };
    const work = `EJNR user-knn, ${settings} settings: split, fit and test`;
    const ours = await time(() => run(options), REPEATED);
    rows.push({
      ...against(work, ours, theirs?.knn.ms),
      ...errors(await maeOf(options), theirs?.knn.mae),
    });
  }
  for (const similarity of ["msd", "cosine", "pearson"]) {
    const ours = await fitTime(ratings, { method: "user-knn", similarity }, (model) =>
      model.neighborGraph({ k }),
    );
    rows.push(against(`every user's top ${k} by ${similarity}`, ours, theirs?.fits[similarity]));
  }
  const pmf = { method: "pmf", factors, iterations: epochs };
  rows.push({
    ...against(
      `PMF, ${factors} factors, ${epochs} epochs`,
      await fitTime(train, pmf),
      theirs?.svd.ms,
    ),
    ...errors(await maeOf(pmf), theirs?.svd.mae),
  });
  for (const small of available(["ml-100k"])) {
    const ours = await fitTime(await loadRatings(dataPath(small)), { method: "bnmf" });
    rows.push(against("BNMF on ML-100K, the paper's settings", ours, theirs?.svd.ms));
  }
  table(
    "ML-1M on one thread. Surprise's times are KNNBasic's fit and test on the same 80/20 split, " +
      "KNNBasic's fit by each similarity, and SVD's fit on the 80%",
    rows,
  );
}

async function pool(path) {
  const ratings = await worker.loadRatings(path);
  const rows = [];
  for (const split of [
    ...[10, 5].map((folds) => ({ type: "k-fold", folds })),
    { type: "hold-out" },
  ]) {
    const on = (workers) =>
      time(() => worker.evaluate(ratings, { split, workers }), { runs: 3, budget: 10_000 });
    const [one, two] = [await on(1), await on(2)];
    rows.push({
      split: split.folds ? `${split.folds} folds` : split.type,
      "one worker": ms(one),
      two: ms(two),
      "times as fast": ratio(one / two),
    });
  }
  table(
    "Evaluating blend on ML-1M. The second worker's start and its copy of the data count",
    rows,
  );
}

for (const dataset of available(["ml-1m"])) {
  await againstSurprise(await loadRatings(dataPath(dataset)));
  await pool(dataPath(dataset));
}
