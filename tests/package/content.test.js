// What the catalog adds to lists: new items, similar items and diversity.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { loadRatings, Recommender } from "ejnr";
import { needs, zipOf } from "../support/data.js";
import { assertClose, fit, itemsOf, profile } from "../support/models.js";
import { random, rows } from "../support/rows.js";
import { randomShop } from "../support/shop.js";

const titled = (titles) => Object.entries(titles).map(([id, title]) => ({ id, title }));
const fitWith = async (data, catalog, options) =>
  Recommender.fit(
    await loadRatings(typeof data === "string" ? rows(data) : data, { catalog }),
    options,
  );
const idsOf = (similar) => similar.map(({ id }) => id);

const CATALOG = titled({
  red: "Red lunch bag",
  blue: "Blue lunch bag",
  mug: "Tin mug",
  odd: "Odd",
});
const SALES = "a:red b:mug c:mug";

test("an item that nobody has had is offered on the catalog's word, and on that alone", async () => {
  const model = await fitWith(SALES, CATALOG);
  const picks = model.recommend(profile("red")).map(({ item, source }) => `${item}: ${source}`);
  assert.deepEqual(picks, ["blue: catalog", "mug: popular"]);
  const [{ kind, id }] = model.explain(profile("red"), "blue").scoreParts;
  assert.deepEqual([kind, id], ["catalog", "red"]);
  assert.deepEqual(itemsOf(model.recommend([])), ["mug", "red"]);
  assert.equal(model.explain([], "blue").source, "unknown-item");
  assert.deepEqual(itemsOf(model.recommend(profile("red"), { exclude: ["blue"] })), ["mug"]);
});

test("a profile may hold such an item", async () => {
  const model = await fitWith(SALES, CATALOG);
  assert.deepEqual(itemsOf(model.recommend(profile("blue"))), ["red", "mug"]);
  assert.deepEqual(model.unknownItems(profile("blue stranger")), ["stranger"]);
});

test("the other methods keep to the ratings", async () => {
  for (const method of ["user-knn", "item-knn", "bias", "pmf", "popular"]) {
    const model = await fitWith(SALES, CATALOG, { method });
    const bare = await fit(SALES, { method });
    assert.deepEqual(model.recommend(profile("red blue")), bare.recommend(profile("red")), method);
  }
});

test("titles link items in any script, and so do genres and tags", async () => {
  for (const [own, alike, other] of [
    [{ title: "ЗЕЛЁНЫЙ ЧАЙ" }, { title: "чёрный чай" }, { title: "кофе" }],
    [{ title: "红色保温杯" }, { title: "蓝色保温杯" }, { title: "雨伞" }],
    [{ title: "กระเป๋าสีแดง" }, { title: "กระเป๋าหนัง" }, { title: "ร่ม" }],
    [{ genres: ["Film noir"] }, { tags: ["film noir"] }, { genres: ["Film"] }],
  ]) {
    const catalog = Object.entries({ own, alike, other }).map(([id, item]) => ({ id, ...item }));
    const model = await fitWith("a:own b:other", catalog);
    assert.deepEqual(itemsOf(model.recommend(profile("own"))), ["alike", "other"]);
    assert.equal(model.recommend(profile("own"))[1].source, "popular");
  }
});

test("the catalog gives way as evidence grows, and a dislike votes for nothing", async () => {
  const share = async (buyers) => {
    const sales = Array.from({ length: buyers }, (_, n) => `${n}:red ${n}:mug`).join(" ");
    const model = await fitWith(sales, CATALOG);
    const score = (item) => model.explain(profile("red"), item).score;
    return score("blue") / score("mug");
  };
  assert.ok((await share(1)) > 2 * (await share(50)));
  const stars = await fitWith("a:red=5 b:mug=1", CATALOG);
  assert.deepEqual(itemsOf(stars.recommend(profile("red=1"))), ["mug"]);
});

describe("similarItems", async () => {
  const { rows, catalog } = randomShop(random(1));
  const model = await fitWith(rows, catalog);
  const ids = idsOf(catalog);

  test("of an item that nobody has had are the cosines of its features", () => {
    const features = ({ title, tags }) => [
      ...title.split(" ").map((it) => [it, 0.3]),
      [tags[0], 1],
    ];
    const holders = (name) => catalog.filter((item) => new Map(features(item)).has(name)).length;
    const vector = (item) => {
      const shared = features(item).filter(([name]) => holders(name) > 1);
      return new Map(
        shared.map(([it, weight]) => [it, weight * Math.log((ids.length + 1) / holders(it))]),
      );
    };
    const dot = (a, b) => [...a].reduce((sum, [name, it]) => sum + it * (b.get(name) ?? 0), 0);
    const own = vector(catalog.at(-1));
    const cosine = (other) => dot(own, other) / Math.sqrt(dot(own, own) * dot(other, other));
    const similar = model.similarItems(ids.at(-1), { count: Infinity });
    assert.equal(similar.length, catalog.filter((item) => cosine(vector(item)) > 0).length - 1);
    for (const { id, similarity, source } of similar) {
      assertClose(similarity, cosine(vector(catalog[ids.indexOf(id)])), 1e-5);
      assert.equal(source, "catalog");
    }
  });

  test("of a well-known item are its neighbors, as with no catalog", async () => {
    assert.deepEqual(model.similarItems(ids[30]), (await fit(rows)).similarItems(ids[30]));
  });

  test("come best first for every item, with filters before the cut", () => {
    const some = ids.filter((_, place) => place % 3 === 0);
    for (const id of ids) {
      const all = model.similarItems(id, { count: Infinity });
      assert.ok(all.length > 0 && !idsOf(all).includes(id));
      assert.deepEqual(
        all,
        all.toSorted((a, b) => b.similarity - a.similarity),
      );
      const only = (wanted) => all.filter((it) => some.includes(it.id) === wanted).slice(0, 10);
      assert.deepEqual(model.similarItems(id), all.slice(0, 10));
      assert.deepEqual(model.similarItems(id, { include: some }), only(true));
      assert.deepEqual(model.similarItems(id, { exclude: some }), only(false));
    }
    assert.throws(() => model.similarItems("stranger"), { code: "unknown-item" });
  });
});

describe("diversity", () => {
  const colors = ["red", "blue", "green", "pink", "gray"];
  const catalog = titled({
    ...Object.fromEntries(colors.map((color) => [color, `${color} jumbo bag`])),
    ...{ tea: "Tea", mug: "Mug", jam: "Jam" },
  });
  const sales = [..."abcdef"]
    .flatMap((user, n) =>
      ["tea", ...(n < 4 ? colors : [["mug", "jam"][n - 4]])].map((it) => `${user}:${it}`),
    )
    .join(" ");

  test("keeps five colors of one bag from filling a list, with a catalog or without", async () => {
    for (const model of [await fitWith(sales, catalog), await fit(sales, { method: "item-knn" })]) {
      const bags = (picks) => itemsOf(picks).filter((item) => colors.includes(item)).length;
      const who = profile("tea");
      assert.equal(
        bags(model.recommend(who, { count: 3, exclude: ["mug", "jam"], diversity: 1 })),
        3,
      );
      assert.equal(bags(model.recommend(who, { count: 3, diversity: 1 })), 1);
      assert.equal(bags(model.recommendForGroup([who], { count: 3, diversity: 1 })), 1);
    }
    const popular = await fitWith(sales, catalog, { method: "popular" });
    assert.deepEqual(itemsOf(popular.recommend(profile("tea"), { count: 3 })), [
      "blue",
      "gray",
      "green",
    ]);
  });

  test("only reorders: the best pick stays first, and a short list is a prefix", async () => {
    const { rows, catalog } = randomShop(random(2), { items: 400, orders: 900 });
    const [model, who] = [await fitWith(rows, catalog), rows[0].user];
    const plain = model.recommend(who, { count: Infinity });
    const varied = model.recommend(who, { count: Infinity, diversity: 0.6 });
    assert.notDeepEqual(itemsOf(varied.slice(0, 10)), itemsOf(plain.slice(0, 10)));
    assert.deepEqual(varied[0], plain[0]);
    assert.deepEqual(new Set(varied.map(JSON.stringify)), new Set(plain.map(JSON.stringify)));
    assert.deepEqual(model.recommend(who, { diversity: 0.6 }), varied.slice(0, 10));
    for (const diversity of [-0.1, 1.1, Number.NaN]) {
      assert.throws(() => model.recommend(who, { diversity }), { code: "invalid-option" });
    }
  });
});

test("on ml-latest-small, a fan of westerns gets westerns", needs("ml-latest-small"), async () => {
  const ratings = await loadRatings(readFileSync(await zipOf("ml-latest-small")));
  const fan = ["1201", "1209", "1266"].map((item) => ({ item, rating: 5 }));
  const picks = (await Recommender.fit(ratings)).recommend(fan);
  assert.ok(picks.filter(({ item }) => ratings.item(item).genres.includes("Western")).length >= 5);
});
