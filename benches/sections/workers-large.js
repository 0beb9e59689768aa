// Two workers against one, on generated ratings of ML-10M's shape. The second worker's start and
// its copy of the data count.
import { generateRatings, Recommender } from "ejnr/worker";
import { SHAPES } from "../generated.js";
import { ms, ratio, table, time } from "../harness.js";

const ratings = await generateRatings(SHAPES["ML-10M"]);
const model = await Recommender.fit(ratings);
const fit = (method) => async (workers) =>
  (await Recommender.fit(ratings, { method, workers })).dispose();

const rows = [];
for (const [call, work] of Object.entries({
  "`recommendAll`, `blend`": (workers) => model.recommendAll({ workers }),
  "`neighborGraph`, users, K 100": (workers) => model.neighborGraph({ k: 100, workers }),
  "`fit`, `blend`": fit("blend"),
  "`fit`, `item-knn`": fit("item-knn"),
})) {
  const [one, two] = [await time(() => work(1)), await time(() => work(2))];
  rows.push({ call, "one worker": ms(one), two: ms(two), "times as fast": ratio(one / two) });
}
table("Generated ratings of ML-10M's shape, through `ejnr/worker` in Node", rows);
