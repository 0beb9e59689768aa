// Serves a published model with and without the worker, and must then exit by itself.
import { readFileSync } from "node:fs";
import * as direct from "ejnr";
import * as worker from "ejnr/worker";

for (const { Recommender } of [direct, worker]) {
  const model = await Recommender.load(readFileSync("model.ejnr"));
  console.log(JSON.stringify(await model.recommend([{ item: "1" }])));
}
