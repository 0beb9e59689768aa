import * as direct from "ejnr";
import * as worker from "ejnr/worker";

const ROWS = [
  { user: "a", item: "tea" },
  { user: "b", item: "tea" },
  { user: "b", item: "teapot" },
];

async function pick({ loadRatings, Recommender, engineInfo }) {
  const model = await Recommender.fit(await loadRatings(ROWS));
  const [{ item }] = await model.recommend("a");
  return `${item} by ${(await engineInfo()).build}`;
}

Promise.all([pick(direct), pick(worker)]).then(
  (picks) => console.log(`result: ${picks.join(", ")}`),
  (error) => console.log(`result: ${error}`),
);
