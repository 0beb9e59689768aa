// The cost model's density threshold against a sweep of fixed ones.
import { timeGraphs } from "../graph.js";
import { available, ms, ratio, table, zipOf } from "../harness.js";

const THRESHOLDS = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 1];
const SHAPES = ["ml-100k", "ml-1m", "ml-latest-small", "filmtrust", "amazon-digital-music"];

const rows = [];
for (const dataset of available(SHAPES)) {
  for (const of of ["users", "items"]) {
    const variants = [undefined, ...THRESHOLDS].map((densityThreshold) => ({ densityThreshold }));
    const [chosen, ...fixed] = await timeGraphs(await zipOf(dataset), { of, k: 30 }, variants);
    rows.push({
      ...{ dataset, of, "the model's": ms(chosen) },
      ...Object.fromEntries(
        THRESHOLDS.map((threshold, n) => [`${100 * threshold}%`, ms(fixed[n])]),
      ),
      "model's / best": ratio(chosen / Math.min(...fixed)),
    });
  }
}
table("Every row's top 30 by `densityThreshold`, in Node on one thread", rows);
