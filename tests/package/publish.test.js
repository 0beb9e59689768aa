// What any published model does, shown on exact ones. privacy.test.js has the private ones.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadRatings, Recommender } from "ejnr";
import { needs } from "../support/data.js";
import { ndcg, showing } from "../support/measures.js";
import { assertAddsUp, assertClose, fit, profile } from "../support/models.js";
import { BASE, randomRows, rows } from "../support/rows.js";
import { readRows, visitors } from "../support/splits.js";

const exact = (model, options) => model.publish({ epsilon: Infinity, ...options });
const publish = (model, options) => Recommender.load(exact(model, options));
const itemsWithTitles = (model) => model.catalog().map(({ id, title }) => `${id} ${title}`);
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
  const bytes = exact(model);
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
  const clean = exact(await fit(RANDOM));
  assert.deepEqual(exact(await fit([...RANDOM, ...rows("1:rare=5 loner:rare=1")])), clean);

  const model = await fit([...RANDOM, ...rows("gone:1=5 gone:2=5")], { method: "user-knn" });
  assert.notDeepEqual(exact(model), clean);
  for (const item of [1, 2]) model.unrate("gone", item);
  assert.deepEqual(exact(model), clean);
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
  const vote = (from, item, parts) =>
    from.explain(who, item)[parts].find(({ kind, id }) => kind === "item" && id === "1").value;
  for (const { id, similarity } of published.similarItems(1)) {
    assertClose(similarity, model.itemSimilarity(1, id), 0.001);
    assertClose(vote(published, id, "ratingParts"), vote(model, id, "ratingParts"), 0.005);
    // In a score, an item's vote also holds its taste, which stands in for the neighbors.
    assert.ok(vote(published, id, "scoreParts") > vote(model, id, "scoreParts") - 0.001);
  }
  const ids = (from) => from.similarItems(1, { count: 25 }).map((near) => near.id);
  assert.deepEqual(ids(published), ids(model));
});

test("calls that need users are refused, and it can be saved again", async () => {
  const bytes = exact(await fit(RANDOM));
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
    () => published.leftOut(bytes),
  ];
  for (const call of calls) await assert.rejects(async () => call(), { code: "unsupported" });
  assert.equal(published.recommendForGroup([profile("1=5"), profile("2=5")]).length, 10);
  assert.deepEqual(published.save(), bytes);
});

test("minSupport counts a customer once, however many their orders", async () => {
  const orders = (item, who) => [1, 2, 3, 4, 5].map((n) => ({ ...who(n), item, order: item + n }));
  const model = await fit([
    ...orders("tea", () => ({})),
    ...orders("wig", () => ({ user: "eve", count: 987 })),
  ]);
  const published = await publish(model);
  assert.deepEqual(model.leftOut(published.save()), { items: ["wig"], titles: [], share: 1 / 6 });
  assert.deepEqual(published.published, {
    minSupport: 5,
    items: 1,
    titles: 0,
    links: 0,
    scale: { low: 0, high: 1, likeAbove: 0, kind: "counts" },
  });
});

test("a title from people's rows needs minSupport too, and one from a catalog does not", async () => {
  const titled = (count, item, title) => crowd(count, item).map((row) => ({ ...row, title }));
  const data = [...titled(5, "tea", "Tea"), ...titled(4, "mug", "Mug")];
  data.push({ user: "eve", item: "mug", title: "Mug for Eve" });
  const catalog = [{ id: "0", title: "Green tea", tags: ["new"] }];
  const model = await Recommender.fit(await loadRatings(data, { catalog }));
  const published = await publish(model);
  assert.deepEqual(itemsWithTitles(published), ["0 Green tea", "tea Tea"]);
  assert.deepEqual(published.item(0).tags, ["new"]);
  assert.deepEqual(model.leftOut(published.save()).titles, ["mug"]);
  assert.deepEqual(itemsWithTitles(await publish(model, { minSupport: 9 })), ["0 Green tea"]);
});

test("version 1 says that it has no guarantee", async () => {
  const file = new URL("../fixtures/stored/v1-published.ejnr", import.meta.url);
  const { published } = await Recommender.load(readFileSync(file));
  assert.ok(published.items > 0 && published.guarantee === undefined);
  assert.equal((await fit(BASE)).published, undefined);
});

test("too little data and bad options are errors", async () => {
  const model = await fit(BASE);
  assert.throws(() => exact(model), { code: "no-ratings", message: /minSupport/ });
  const bad = {
    minSupport: [0, -1, 1.5, "2"],
    epsilon: [0, -1, -Infinity, Number.NaN, 101, "8"],
    delta: [0, 0.5, Number.NaN],
    seed: [1],
  };
  for (const [name, values] of Object.entries(bad)) {
    for (const value of values) {
      const refusal = { code: "invalid-option", message: new RegExp(name) };
      assert.throws(() => model.publish({ [name]: value }), refusal, `${name} ${value}`);
    }
  }
});

test("on ML-1M it is small, and beats popularity from three ratings", needs("ml-1m"), async () => {
  const all = readRows("ml-1m");
  assert.ok((await fit(all, { method: "popular" })).publish().length <= 1e6);

  const { train, profiles } = visitors(all, 1);
  const popular = await fit(train, { method: "popular" });
  const people = showing(profiles, 3);
  for (const bytes of [popular.publish(), exact(popular)]) {
    assert.ok(ndcg(await Recommender.load(bytes), people) > 1.05 * ndcg(popular, people));
  }
});
