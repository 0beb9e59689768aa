// The calls whose cost depends on the method, for every method.
import { callsInNode } from "../calls-table.js";
import { available, dataPath, ms, table } from "../harness.js";

const METHODS = [
  "blend",
  "user-knn",
  "item-knn",
  "pmf",
  "bnmf",
  "m-distance",
  "bias",
  "popular",
  "trending",
];
const CALLS = ["fit", "recommend", "recommendAll", "predict", "explain", "save", "load", "rate"];

for (const file of available(["ml-1m/ratings.dat"])) {
  const row = (method) => {
    const calls = callsInNode(dataPath(file), { only: ["read", ...CALLS], options: { method } });
    return { method, ...Object.fromEntries(CALLS.map((name) => [name, ms(calls[name].ms)])) };
  };
  table("Each method on ML-1M, in Node. `recommendAll` lists for 1,000 users", METHODS.map(row));
}
