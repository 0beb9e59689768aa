// The splits in time and by order, each checked against lists made through `fit` and `recommend`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, loadRatings, Recommender } from "ejnr";
import * as worker from "ejnr/worker";
import { mean, ndcgOfCases } from "../support/measures.js";
import { assertClose, itemsOf } from "../support/models.js";
import { random, rows as rowsOf } from "../support/rows.js";
import { randomShop } from "../support/shop.js";
import { byUser, groupBy } from "../support/splits.js";

const { rows, catalog } = randomShop(random(4));
const ratings = await loadRatings(rows, { catalog });
const fitted = async (train, options) =>
  Recommender.fit(await loadRatings(train, { catalog }), options);
const distinct = (some) => [...new Set(itemsOf(some))];
const measures = async (...args) =>
  (await evaluate(...args)).results.map(({ time: _, folds: __, ...rest }) => rest);

function assertMeasures(result, model, cases, options) {
  const places = cases.map(({ profile, wanted }) =>
    model.recommend(profile, options).findIndex((pick) => wanted.includes(pick.item)),
  );
  assert.equal(result.users, cases.length);
  assert.ok(result.hitRate > 0);
  assertClose(result.ndcg, ndcgOfCases(model, cases, options));
  assertClose(result.hitRate, mean(places.map((place) => place >= 0)));
  assertClose(result.mrr, mean(places.map((place) => (place < 0 ? 0 : 1 / (place + 1)))));
}

/** What each returning user goes on to have. */
function returning(train, later, repeats) {
  const past = byUser(train);
  return [...byUser(later)].flatMap(([user, own]) => {
    const wanted = distinct(own).filter(
      (it) => repeats || !distinct(past.get(user) ?? []).includes(it),
    );
    return past.has(user) && wanted.length > 0 ? { profile: user, wanted } : [];
  });
}

const CUT = rows[Math.floor(0.8 * rows.length)].time;
const [before, after] = [
  rows.filter((row) => row.time < CUT),
  rows.filter((row) => row.time >= CUT),
];

test("a time split tests returning users on what they go on to have", async () => {
  for (const repeats of [false, true]) {
    const methods = [{}, { method: "trending" }, { method: "popular" }];
    const results = await measures(ratings, { methods, repeats, split: { type: "time" } });
    for (const [at, options] of methods.entries()) {
      assertMeasures(
        results[at],
        await fitted(before, options),
        returning(before, after, repeats),
        { repeats },
      );
    }
    assert.ok(results[1].ndcg > 2 * results[2].ndcg, "recent popularity is the harder baseline");
    const split = { type: "time", from: new Date(CUT) };
    assert.deepEqual(await measures(ratings, { methods, repeats, split }), results);
  }
});

test("a next-item split holds out each user's last event", async () => {
  const histories = [...byUser(rows).values()];
  const train = histories.flatMap((own) => (own.length > 1 ? own.slice(0, -1) : own));
  const last = histories.filter((own) => own.length > 1).map((own) => own.at(-1));
  const [result] = await measures(ratings, { split: { type: "next-item" } });
  assertMeasures(result, await fitted(train), returning(train, last, false));
});

test("a basket split shows part of each of the latest orders", async () => {
  // Each test order has two items, which have each other's picks, so it is no matter which is shown.
  const pairs = Array.from({ length: 100 }, (_, order) =>
    ["a", "b"].map((half) => ({ item: `${order % 25}${half}`, order, time: 1.6e9 + order })),
  ).flat();
  for (const data of [pairs, pairs.map(({ time: _, ...row }) => row)]) {
    const options = { split: { type: "basket" }, count: 1, methods: [{}, { method: "popular" }] };
    const [blend, popular] = await measures(await loadRatings(data), options);
    assert.deepEqual([blend.hitRate, blend.ratings], [1, blend.users]);
    assert.ok(popular.hitRate < 0.2 && Math.abs(blend.users - 20) < 10);
  }
  const [{ users }] = await measures(ratings, { split: { type: "basket", given: 3 } });
  assert.equal(
    users,
    [...groupBy(after, "order").values()].filter((it) => distinct(it).length > 3).length,
  );
});

test("the published model is a method, which is shown each user's history", async () => {
  const publishing = { epsilon: Infinity, minSupport: 3 };
  const methods = [{ method: "published", ...publishing }];
  const [result] = await measures(ratings, { methods, split: { type: "time" } });
  const published = await Recommender.load((await fitted(before)).publish(publishing));
  const cases = returning(before, after).map((it) => ({
    ...it,
    profile: byUser(before).get(it.profile),
  }));
  assert.equal(result.label, "published");
  assertMeasures(result, published, cases);
  await assert.rejects(evaluate(ratings, { methods: [{ method: "published", factors: 3 }] }), {
    code: "invalid-option",
  });
});

test("random splits ignore times and orders, and bare events have no errors", async () => {
  const bare = await loadRatings(
    rows.map(({ user, item }) => ({ user, item })),
    { catalog },
  );
  for (const type of ["hold-out", "visitors"]) {
    const results = await measures(ratings, { split: { type } });
    assert.deepEqual(results, await measures(bare, { split: { type } }));
    assert.deepEqual([results[0].mae, results[0].rmse], [undefined, undefined]);
  }
});

test("several workers measure what one does", async () => {
  const remote = await worker.loadRatings(rows, { catalog });
  for (const type of ["time", "next-item", "basket"]) {
    const [{ ndcg, mrr, users }] = (await worker.evaluate(remote, { split: { type }, workers: 2 }))
      .results;
    const [alone] = await measures(ratings, { split: { type } });
    assert.deepEqual([ndcg, mrr, users], [alone.ndcg, alone.mrr, alone.users]);
  }
});

test("a split that the data cannot make, or whose users are all unknown, is refused", async () => {
  const plain = await loadRatings(rowsOf("a:x a:y b:x"));
  const guests = await loadRatings(rows.map(({ user: _, ...row }) => row));
  const given = async (text) => ({ type: "given", test: await loadRatings(rowsOf(text)) });
  for (const [data, split, message] of [
    [plain, { type: "time" }, /needs rows with a time/],
    [plain, { type: "next-item" }, /needs rows with a time/],
    [plain, { type: "basket" }, /needs rows with an order/],
    [plain, await given("A:x B:y"), /no test user is in the training data/],
    [guests, { type: "time" }, /nobody comes back.*"basket"/],
    [ratings, { type: "time", from: "1999-01-01" }, /no rating to train on/],
    [ratings, { type: "next-item", share: 0.5 }, /belongs to another type/],
  ]) {
    await assert.rejects(evaluate(data, { split }), { message });
  }
  const [{ users, unknownUsers }] = await measures(plain, { split: await given("A:x b:y") });
  assert.deepEqual([users, unknownUsers], [2, 1]);
});
