import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, generateRatings, loadRatings, Recommender } from "ejnr";
import { assertClose, fit } from "../support/models.js";
import { BASE, randomRows } from "../support/rows.js";

test("settings list the options in force, and no others", async () => {
  const everyOption = { aggregation: "mean", factors: 3, alpha: 0.5, radius: 1, seed: 7 };
  const always = { similarity: "ejnr", kernel: "auto", likeAbove: 3 };
  const voting = { k: 100, aggregation: "mean", neighborhood: "per-user" };
  const factors = { factors: 3, iterations: 80, seed: 7 };
  for (const [method, own] of Object.entries({
    blend: { k: 300 },
    "user-knn": voting,
    "item-knn": voting,
    pmf: { ...factors, biases: true, regularization: 0.055, learningRate: 0.01 },
    bnmf: { ...factors, alpha: 0.5, beta: 5, binned: true },
    "m-distance": { radius: 1 },
    bias: {},
    popular: {},
  })) {
    const model = await fit(BASE, { method, ...everyOption, geneticWeights: [1, 1, 1, 1, 1] });
    assert.deepEqual(model.settings, { method, ...always, ...own });
    assert.deepEqual((await fit(BASE, model.settings)).settings, model.settings);
  }
});

test("an option of the wrong type is refused in JavaScript's terms", async () => {
  const ratings = await loadRatings(BASE);
  const model = await Recommender.fit(ratings);
  const calls = {
    fit: (options) => Recommender.fit(ratings, options),
    recommend: (options) => model.recommend("a", options),
    group: (options) => model.recommendForGroup(["a"], options),
    graph: (options) => model.neighborGraph(options),
    evaluate: (options) => evaluate(ratings, options),
    generate: generateRatings,
  };
  const whole = "a whole number, 0 or more";
  for (const [call, options, message] of [
    ["fit", { kernel: () => {} }, /^option "kernel" must be one of "auto", .*, not a function$/],
    ["fit", { method: "item_knn" }, /, not "item_knn"; did you mean "item-knn"\?$/],
    ["fit", { k: 1.5 }, `option "k" must be ${whole}, not 1.5`],
    ["fit", { factors: "3" }, `option "factors" must be ${whole}, not "3"`],
    ["fit", { biases: 1 }, 'option "biases" must be true or false, not 1'],
    ["fit", { likeAbove: {} }, 'option "likeAbove" must be a number, not an object'],
    ["fit", { geneticWeights: [1] }, /must be a list of 5 numbers, not this list$/],
    ["recommend", { count: -1 }, `option "count" must be ${whole}, not -1`],
    ["recommend", { novelty: Symbol("x") }, 'option "novelty" must be a number, not Symbol(x)'],
    ["group", { strategy: 3 }, 'option "strategy" must be one of "average", "least-misery", not 3'],
    ["graph", { of: true }, 'option "of" must be one of "users", "items", not true'],
    ["evaluate", { similarityBins: 3 }, /must be a list, with a number in each place, not 3$/],
    ["evaluate", { split: { type: [] } }, /^option "type" must be one of "k-fold"/],
    ["generate", { users: Number.NaN }, `option "users" must be ${whole}, not NaN`],
  ]) {
    await assert.rejects(async () => calls[call](options), { code: "invalid-option", message });
  }

  const odd = [() => {}, {}, [[]], new Map(), Symbol("x"), 2n ** 70n, "é".repeat(1e6), -0.5];
  for (const name of Object.keys((await calls.fit({ method: "pmf" })).settings)) {
    for (const value of odd.filter((value) => name !== "likeAbove" || value !== -0.5)) {
      const { code, message } = await calls.fit({ [name]: value }).catch((error) => error);
      assert.equal(code, "invalid-option", name);
      assert.doesNotMatch(message, /JsValue|enum|struct|variant|usize|u32|f64|`|.{500}/);
    }
  }
});

test("an explanation shows the similarity that voted, where that is not symmetric", async () => {
  const options = { method: "item-knn", similarity: "cjmsd", aggregation: "weighted-mean" };
  const model = await fit(randomRows(400, 40, 30), options);
  const [{ item }] = model.recommend("1");
  const { scoreParts, ratingParts } = model.explain("1", item);
  assert.ok(scoreParts.length > 1 && ratingParts.length > 1);
  for (const { id, value, similarity } of scoreParts) {
    assertClose(similarity, value, 1e-6);
    assert.equal(similarity, model.itemSimilarity(id, item));
  }
  assert.ok(scoreParts.some(({ id, similarity }) => similarity !== model.itemSimilarity(item, id)));
  const weights = ratingParts.reduce((sum, part) => sum + part.similarity, 0);
  for (const { value, similarity, rating } of ratingParts) {
    assertClose(value, (similarity * rating) / weights, 1e-6);
  }
});

test("a model is busy during a long call, and free again however that ends", async () => {
  const ratings = await generateRatings({ users: 4000, items: 1000, ratings: 200_000 });
  const model = await Recommender.fit(ratings, { kernel: "sparse", method: "user-knn" });
  const [before, stop] = [model.recommend("1"), new AbortController()];
  const graph = model.neighborGraph({ signal: stop.signal });
  for (const change of [
    () => model.rate("1", "1", 5),
    () => model.unrate("1", "1"),
    () => model.refresh(),
    () => model.dispose(),
  ]) {
    await assert.rejects(async () => change(), { code: "busy" });
  }
  assert.deepEqual(model.recommend("1"), before);
  stop.abort();
  await assert.rejects(graph, { code: "aborted" });
  model.rate("1", before[0].item, 5);
  assert.notEqual(model.recommend("1")[0].item, before[0].item);
  model.dispose();
});
