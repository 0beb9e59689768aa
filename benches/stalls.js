// How long each awaited call holds its thread, the same in Node and in a page.
import { evaluate, loadRatings, Recommender, splitRatings } from "../dist/index.js";
import { nextTurn } from "../dist/task.js";

/** The call's result, and the longest that other work had to wait during it. */
async function watch(call) {
  let [longest, running] = [0, true];
  const watching = (async () => {
    while (running) {
      const since = performance.now();
      await nextTurn();
      longest = Math.max(longest, performance.now() - since);
    }
  })();
  const result = await call();
  running = false;
  await watching;
  return [result, longest];
}

export async function timeStalls(source) {
  const stalls = {};
  const run = async (name, call) => {
    const [result, longest] = await watch(call);
    stalls[name] = longest;
    return result;
  };
  const ratings = await run("`loadRatings`", () => loadRatings(source));
  const [{ id: item }] = ratings.items();
  const only = ratings.users().flatMap(({ id }, n) => (n % 50 ? [] : id));
  (
    await run("`fit`, `item-knn`", () => Recommender.fit(ratings, { method: "item-knn" }))
  ).dispose();
  const model = await run("`fit`", () => Recommender.fit(ratings));
  await run("`recommendAll`", () => model.recommendAll({ only }));
  await run("`neighborGraph`", () => model.neighborGraph({ only, k: 100 }));
  await run("`refresh`", () => model.refresh());
  const saved = model.save();
  model.dispose();
  const loaded = await run("`load`", () => Recommender.load(saved));
  await run("the first `similarItems` after it", () => loaded.similarItems(item));
  loaded.dispose();
  const { train, test } = await run("`splitRatings`", () => splitRatings(ratings));
  for (const each of [train, test]) each.dispose();
  await run("`evaluate`", () => evaluate(ratings, { sample: 200 }));
  return stalls;
}
