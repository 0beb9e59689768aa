import assert from "node:assert/strict";
import { test } from "node:test";
import { Recommender } from "ejnr";
import { needs } from "../support/data.js";
import { ndcg, showing } from "../support/measures.js";
import { assertAddsUp, assertClose, fit, profile } from "../support/models.js";
import { BASE, randomRows, rows } from "../support/rows.js";
import { readRows, visitors } from "../support/splits.js";

const publish = (model, options) => Recommender.load(model.publish(options));
const holds = (bytes, text) => Buffer.from(bytes).includes(text);
/** Rows in which `count` new people each rate these items: `crowd(3, "x=5 y=4")`. */
const crowd = (count, ratings) =>
  Array.from({ length: count }, (_, n) =>
    profile(ratings).map((entry) => ({ ...entry, user: `customer ${n} of ${ratings}` })),
  ).flat();

const RANDOM = randomRows(900, 60, 40);

test("nothing rests on fewer people than minSupport", async () => {
  const model = await fit([
    ...crowd(5, "tea cups"),
    ...crowd(4, "tea hat wig"),
    ...crowd(1, "hat"),
  ]);
  const bytes = model.publish();
  assert.ok(holds(model.save(), "customer") && holds(bytes, "hat"));
  assert.ok(!holds(bytes, "customer") && !holds(bytes, "wig"));

  const published = await Recommender.load(bytes);
  assert.deepEqual(published.unknownItems(profile("tea hat wig")), ["wig"]);
  assert.deepEqual(published.similarItems("tea"), [{ id: "cups", similarity: 0.556 }]);
  assert.deepEqual(
    published.recommend(profile("tea")).map(({ item, source }) => `${item} ${source}`),
    ["cups neighbors", "hat popular"],
  );
  assert.equal((await publish(model, { minSupport: 4 })).similarItems("tea").length, 3);
});

test("an item that is left out, or a rating taken back, leaves no trace", async () => {
  const clean = (await fit(RANDOM)).publish();
  assert.deepEqual((await fit([...RANDOM, ...rows("1:rare=5 loner:rare=1")])).publish(), clean);

  const model = await fit([...RANDOM, ...rows("gone:1=5 gone:2=5")], { method: "user-knn" });
  assert.notDeepEqual(model.publish(), clean);
  for (const item of [1, 2]) model.unrate("gone", item);
  assert.deepEqual(model.publish(), clean);
});

test("its explanations add up, and name only the profile's own items", async () => {
  const published = await publish(await fit(RANDOM));
  const who = profile("1=5 2=4 3=1 4=5");
  const picks = published.recommend(who, { count: 100, novelty: 0.3 });
  assert.equal(picks.length, 36);
  const voters = new Set();
  for (const pick of picks) {
    const { scoreParts, ratingParts, ...figures } = published.explain(who, pick.item, {
      novelty: 0.3,
    });
    assert.deepEqual(figures, pick);
    assertAddsUp(scoreParts, pick.score);
    assertAddsUp(ratingParts, published.predict(who, pick.item).rating);
    for (const part of [...scoreParts, ...ratingParts].filter((part) => "id" in part)) {
      assert.deepEqual(Object.keys(part), ["kind", "value", "id", "rating"]);
      voters.add(`${part.kind} ${part.id}`);
    }
  }
  assert.deepEqual([...voters].sort(), ["item 1", "item 2", "item 3", "item 4"]);
});

test("its item votes and similarities are the full model's, rounded", async () => {
  const model = await fit(RANDOM, { likeAbove: 2 });
  const published = await publish(model, { minSupport: 1 });
  const who = profile("1=3 2=4 3=1");
  const vote = (from, item) =>
    from.explain(who, item).scoreParts.find(({ kind, id }) => kind === "item" && id === "1");
  for (const { id, similarity } of published.similarItems(1)) {
    assertClose(similarity, model.itemSimilarity(1, id), 0.001);
    assertClose(vote(published, id).value, vote(model, id).value, 0.001);
  }
  const ids = (from) => from.similarItems(1, { count: 25 }).map((near) => near.id);
  assert.deepEqual(ids(published), ids(model));
});

test("calls that need users are refused, and it can be saved again", async () => {
  const bytes = (await fit(RANDOM)).publish();
  const published = await Recommender.load(bytes);
  const calls = [
    () => published.recommend("1"),
    () => published.similarity([], "1"),
    () => published.similarUsers([]),
    () => published.itemSimilarity(1, 2),
    () => published.neighborGraph(),
    () => published.rate("1", "1", 5),
    () => published.unrate("1", "1"),
    () => published.refresh(),
    () => published.publish(),
  ];
  for (const call of calls) await assert.rejects(async () => call(), { code: "unsupported" });
  assert.equal(published.recommendForGroup([profile("1=5"), profile("2=5")]).length, 10);
  assert.deepEqual(published.save(), bytes);
});

test("too little data and bad options are errors", async () => {
  const model = await fit(BASE);
  assert.throws(() => model.publish(), { code: "no-ratings", message: /minSupport/ });
  for (const minSupport of [0, -1, 1.5, "2"]) {
    assert.throws(() => model.publish({ minSupport }), { code: "invalid-option" });
  }
});

test("on ML-1M it is small, and beats popularity from three ratings", needs("ml-1m"), async () => {
  const all = readRows("ml-1m");
  assert.ok((await fit(all, { method: "popular" })).publish().length <= 1.5e6);

  const { train, profiles } = visitors(all, 1);
  const popular = await fit(train, { method: "popular" });
  const people = showing(profiles, 3);
  assert.ok(ndcg(await publish(popular), people) > ndcg(popular, people));
});
