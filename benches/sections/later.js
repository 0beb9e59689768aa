// What returning raters like over the months after a cut in time, which no last click foretells.
import { evaluate, loadRatings } from "ejnr";
import { available, dataPath, table } from "../harness.js";

const METHODS = ["popular", "trending", "user-knn", "blend"];

const rows = [];
for (const file of available(["ml-100k/u.data", "ml-latest-small/ratings.csv"])) {
  const { results } = await evaluate(await loadRatings(dataPath(file)), {
    split: { type: "time" },
    methods: METHODS.map((method) => ({ method })),
  });
  const figures = METHODS.map((method, at) => [method, results[at].ndcg.toFixed(3)]);
  rows.push({ file, people: results[0].users, ...Object.fromEntries(figures) });
}
table("nDCG@10 on the latest fifth of the ratings, for those who had rated before it", rows);
