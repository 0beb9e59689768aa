// Everyone's lists at once, and the calls that several workers share.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generateRatings, loadRatings, Recommender } from "ejnr";
import * as worker from "ejnr/worker";
import { fit, itemsOf } from "../support/models.js";
import { BASE, random, randomRows } from "../support/rows.js";

const METHODS = ["blend", "user-knn", "item-knn", "pmf", "bnmf", "m-distance", "bias", "popular"];

function assertListsAre({ users, items, offsets, picks, scores }, model, options) {
  for (const [row, user] of users.entries()) {
    const span = [offsets[row], offsets[row + 1]];
    const listed = Array.from(picks.subarray(...span), (pick, at) => ({
      item: items[pick],
      score: scores[span[0] + at],
    }));
    const expected = model.recommend(user, options).map(({ item, score }) => ({ item, score }));
    assert.deepEqual(listed, expected, `${user}, ${JSON.stringify(options)}`);
  }
}

const next = random(5);
const ORDERS = randomRows(900, 70, 120).map(({ user, item }) => {
  const time = Math.floor(6 * next());
  return { user, item, time, order: `${user} ${time}` };
});

for (const method of [...METHODS, "trending"]) {
  test(`recommendAll gives what recommend does: ${method}`, async () => {
    for (const rows of [randomRows(700, 60, 150), ORDERS]) {
      const model = await fit(rows, { method, iterations: 5 });
      for (const options of [
        {},
        { count: Infinity },
        { count: 3, novelty: 0.5, exclude: [1, 2] },
        { include: [3, 4, 5, 6], repeats: true, diversity: 0.5 },
      ]) {
        const lists = await model.recommendAll(options);
        assert.equal(lists.users.length, new Set(rows.map((row) => row.user)).size);
        assertListsAre(lists, model, options);
        model.rate("7", "00 new");
      }
    }
  });
}

test("a list that stops early is the start of the whole one", async () => {
  for (const method of ["blend", "item-knn", "user-knn"]) {
    const model = await fit(randomRows(500, 200, 300), { method, k: 5 });
    const sources = new Set();
    for (const user of (await model.recommendAll({ count: 0 })).users) {
      const whole = model.recommend(user, { count: Infinity });
      assert.deepEqual(model.recommend(user, { count: 6 }), whole.slice(0, 6));
      sources.add(whole[5].source);
    }
    assert.deepEqual([...sources].sort(), ["neighbors", "popular"]);
  }
});

test("item-knn's lists from its graph are those that it finds one by one", async () => {
  const rows = randomRows(3000, 200, 150);
  const [graph, searched] = [
    await fit(rows, { method: "item-knn", k: 20 }),
    await fit(rows, { method: "item-knn", k: 20, kernel: "sparse" }),
  ];
  for (const user of ["1", "2", "3"]) {
    assert.deepEqual(graph.recommend(user), searched.recommend(user));
    for (const each of [graph, searched]) each.rate("3", user, 1);
  }
  assert.deepEqual(await graph.recommendAll(), await searched.recommendAll());
});

test("recommendAll takes some users, and refuses what it cannot do", async () => {
  const model = await fit(BASE);
  const lists = await model.recommendAll({ only: ["c", "a", "c"] });
  assert.deepEqual(lists.users, ["c", "a", "c"]);
  assertListsAre(lists, model);
  assert.deepEqual([...(await model.recommendAll({ only: [] })).offsets], [0]);
  await assert.rejects(model.recommendAll({ only: ["nobody"] }), { code: "unknown-user" });
  await assert.rejects(model.recommendAll({ cont: 3 }), { message: /did you mean "count"/ });
  await assert.rejects(model.recommendAll({ signal: AbortSignal.abort() }), { code: "aborted" });
  const wide = await generateRatings({ users: 9000, items: 9000, ratings: 20_000 });
  const all = (await Recommender.fit(wide, { method: "popular" })).recommendAll({ count: 9000 });
  await assert.rejects(all, { code: "limit-exceeded" });
});

test("someone who has everything is cut short before links are learned", async () => {
  const crawled = Array.from({ length: 4000 }, (_, item) => ({ user: "crawler", item }));
  const pairs = ["a", "b", "c"].flatMap((user) => [3998, 3999].map((item) => ({ user, item })));
  const model = await Recommender.fit(await loadRatings([...crawled, ...pairs]));
  const linked = (from, to) =>
    model.explain([{ item: from }], to).scoreParts.some(({ kind }) => kind === "item");
  assert.deepEqual([linked(3998, 3999), linked(1, 2), linked(3000, 3001)], [true, true, false]);
  assert.deepEqual(itemsOf(model.recommend([{ item: 3998 }], { count: 1 })), ["3999"]);
  assert.equal(model.itemSimilarity(3000, 3001), 1);
});

const SHAPE = { users: 700, items: 400, ratings: 12_000 };

for (const options of [
  {},
  { method: "item-knn", similarity: "cjmsd", k: 30 },
  { method: "bias" },
]) {
  test(`several workers give what one does: ${JSON.stringify(options)}`, async () => {
    const ratings = await worker.generateRatings(SHAPE);
    const [one, model] = [
      await worker.Recommender.fit(ratings, options),
      await worker.Recommender.fit(ratings, { ...options, workers: 3 }),
    ];
    assert.deepEqual(await model.save(), await one.save());
    await model.rate("0 new", "3", 5);
    for (const [call, asked, workers] of [
      ["recommendAll", { count: 4 }, 2],
      ["neighborGraph", { k: 7 }, 3],
      ["neighborGraph", { of: "items", only: ["9", "2", "5"] }, 2],
    ]) {
      assert.deepEqual(await model[call]({ ...asked, workers }), await model[call](asked));
    }
  });
}

test("a graph that scores each pair once is the same in shares", async () => {
  const options = { method: "user-knn", kernel: "columns" };
  const model = await worker.Recommender.fit(await worker.generateRatings(SHAPE), options);
  assert.deepEqual(await model.neighborGraph({ workers: 3 }), await model.neighborGraph());
});

test("a model is busy while workers share it, and free once they stop", async () => {
  const model = await worker.Recommender.fit(await worker.generateRatings(SHAPE));
  const stop = new AbortController();
  const lists = model.recommendAll({ workers: 2, signal: stop.signal }).catch((error) => error);
  await assert.rejects(model.rate("1", "1", 5), { code: "busy" });
  stop.abort();
  assert.equal((await lists).code, "aborted");
  await assert.rejects(model.recommendAll({ workers: 2, count: -1 }), { code: "invalid-option" });
  await model.rate("1", "1", 5);
  await model.dispose();
});
