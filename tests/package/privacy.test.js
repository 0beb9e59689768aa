// Private files, whose noise takes no seed. Each margin here is so wide that chance cannot cross it.
// The sensitivities and the accounting are tested in Rust, with seeds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadRatings, Recommender } from "ejnr";
import { membershipAccuracy, recovered } from "../support/audit.js";
import { mean } from "../support/measures.js";
import { assertAddsUp, fit, itemsOf, profile } from "../support/models.js";
import { BASE } from "../support/rows.js";

const DAY = 86_400_000;
const range = (length) => Array.from({ length }, (_, n) => n);
const publish = (model, options) => Recommender.load(model.publish(options));
const holds = (bytes, text) => Buffer.from(bytes).includes(text);
const withCatalog = async (data, catalog) => Recommender.fit(await loadRatings(data, { catalog }));

/** Two camps of 600, who each like their own five films and pan one of the other's. */
const CAMPS = range(1200).flatMap((user) => {
  const [own, other] = user % 2 ? ["horror", "comedy"] : ["comedy", "horror"];
  const liked = range(5).map((n) => ({ user, item: `${own}${n}`, rating: 4 + (n % 2) }));
  return [...liked, { user, item: `${other}0`, rating: 1 }];
});

/** Each order holds a cup and the saucer of its color. Red sold in spring, and the others sell now. */
const ORDERS = range(2000).flatMap((order) => {
  const color = ["red", "blue", "red", "green"][order % 4];
  const time = Date.parse("2025-03-01") + (order % 2) * 200 * DAY;
  return ["cup", "saucer"].map((thing) => ({
    order,
    time,
    item: `${color}-${thing}`,
    title: `${color} ${thing}`,
    count: 1,
  }));
});

test("by default it is private, says so, and learns tastes all the same", async () => {
  const model = await fit(CAMPS);
  assert.notDeepEqual(model.publish(), model.publish());
  const published = await publish(model);
  const { links, ...contents } = published.published;
  assert.deepEqual(contents, {
    guarantee: { epsilon: 8, delta: 1e-7 },
    items: 10,
    titles: 0,
    scale: { low: 1, high: 5, likeAbove: 3, kind: "ratings" },
  });
  const who = profile("horror1=5");
  const picks = published.recommend(who, { count: 4 });
  assert.deepEqual(itemsOf(picks).sort(), ["horror0", "horror2", "horror3", "horror4"]);
  assertAddsUp(published.explain(who, picks[0].item).scoreParts, picks[0].score);
  assert.ok(published.predict([], "comedy1").rating > published.predict([], "comedy0").rating + 1);
  for (const { id, similarity } of published.similarItems("comedy1", { count: 4 })) {
    assert.ok(id.startsWith("comedy") && similarity > 0 && similarity < 1);
  }
  const chosen = { epsilon: 2, delta: 1e-9 };
  assert.deepEqual((await publish(model, chosen)).published.guarantee, chosen);
});

test("nothing that one customer brought is in the file, and the publisher learns of it", async () => {
  const eve = { user: "eve", time: Date.parse("2030-01-01"), count: 987_654 };
  const model = await fit([
    ...ORDERS,
    ...range(500).map((n) => ({ ...eve, order: `e${n}`, item: "secret", title: "Wig" })),
    { ...eve, order: "e0", item: "red-cup", title: "Cup for Eve" },
    ...range(300).map((n) => ({ order: `m${n}`, item: "mug", title: `Mug for guest ${n}` })),
  ]);
  const bytes = model.publish();
  for (const text of ["secret", "Wig", "Eve", "eve", "guest"]) assert.ok(!holds(bytes, text), text);
  const published = await Recommender.load(bytes);
  assert.equal(published.published.scale.high, 1);
  assert.equal(published.item("red-cup").title, "red cup");
  assert.deepEqual(model.leftOut(bytes), { items: ["secret"], titles: ["mug"], share: 1 / 4302 });
});

test("it knows baskets, what sells now, and what a visitor has had", async () => {
  const published = await publish(await fit(ORDERS));
  for (const color of ["blue", "green"]) {
    assert.equal(published.recommend([{ item: `${color}-cup` }])[0].item, `${color}-saucer`);
  }
  assert.match(published.recommend([])[0].item, /^(blue|green)/);
  const habit = range(4).map((n) => ({
    item: "blue-cup",
    time: Date.parse("2025-06-01") + n * DAY,
  }));
  assert.equal(published.recommend(habit, { repeats: true })[0].item, "blue-cup");
});

test("it finds complements whose titles have nothing in common", async () => {
  const kits = range(12).map((kit) => [`lamp${kit}`, `bulb${kit}`]);
  const catalog = kits.flat().map((id, at) => ({ id, title: `${id} ${at % 2 ? "glass" : "tin"}` }));
  const orders = range(9000).flatMap((order) =>
    (kits[order % 18] ?? ["bag"]).map((item) => ({ order, item })),
  );
  const published = await publish(await withCatalog(orders, catalog));
  for (const [lamp, bulb] of kits)
    assert.equal(published.recommend([{ item: lamp }])[0].item, bulb);
});

test("the crowd's favorite counts for less beside a rare product", async () => {
  const rare = range(10).map((n) => ({ id: `tea${n}` }));
  const orders = range(3000).map((order) => ({ order, item: order % 3 ? "bag" : "cup" }));
  const published = await publish(await withCatalog(orders, rare));
  const crowd = (item) =>
    published.explain([{ item }], "bag").scoreParts.find(({ kind }) => kind === "popularity").value;
  assert.ok(mean(rare.map(({ id }) => crowd(id))) < crowd("cup") / 2);
});

test("one person cannot move the scale, and a visitor may still use its rare end", async () => {
  const published = await publish(await fit([...CAMPS, { user: "eve", item: 1, rating: 0.5 }]));
  assert.equal(published.published.scale.low, 1);
  const picks = (text) => published.recommend(profile(text));
  assert.deepEqual(picks("horror1=0.5 comedy1=5"), picks("horror1=1 comedy1=5"));
  assert.throws(() => picks("horror1=50"), { code: "invalid-rating" });

  const stated = await loadRatings(CAMPS, { scale: [0, 10] });
  const saved = (await Recommender.fit(stated, { likeAbove: 2 })).save();
  const { scale } = (await publish(await Recommender.load(saved))).published;
  assert.deepEqual(scale, { low: 0, high: 10, likeAbove: 2, kind: "ratings" });
});

test("with too few people it takes a catalog, and then answers from that", async () => {
  const model = await fit(BASE);
  assert.throws(() => model.publish(), { code: "no-ratings", message: /catalog.*Infinity/ });

  const titles = ["Green tea", "Black tea", "Wool hat", "Straw hat"];
  const catalog = titles.map((title, id) => ({ id, title }));
  const published = await publish(await withCatalog([{ user: "eve", item: "secret" }], catalog));
  assert.equal(published.catalog().length, 4);
  assert.deepEqual(published.unknownItems(profile("0 secret")), ["secret"]);
  assert.ok(published.explain(profile("0"), 1).scoreParts.some(({ kind }) => kind === "catalog"));
});

test("minSupport raises the threshold", async () => {
  const model = await fit([
    ...CAMPS,
    ...range(60).map((n) => ({ user: `fan ${n}`, item: "cult" })),
  ]);
  assert.deepEqual(model.leftOut(model.publish()).items, []);
  assert.deepEqual(model.leftOut(model.publish({ minSupport: 61 })).items, ["cult"]);
});

test("the attacks that succeed on exact files fail on private ones", async () => {
  const catalog = range(300).map((id) => ({ id }));
  const data = range(3000).map((n) => ({ user: n % 499, item: n % 300 }));
  const [without, withBasket, withOne] = await Promise.all(
    [[], range(5), [0]].map((basket) =>
      withCatalog([...data, ...basket.map((item) => ({ user: "eve", item }))], catalog),
    ),
  );
  const attacks = (epsilon, trials) => {
    const file = (model) => model.publish({ epsilon });
    const basket = () => recovered(file(without), file(withBasket), range(5).map(String));
    const isIn = membershipAccuracy((isIn) => file(isIn ? withOne : without), "0", trials);
    return [mean(range(trials).map(basket)), isIn];
  };
  assert.deepEqual(attacks(Infinity, 1), [1, 1]);
  const [basket, membership] = attacks(8, 50);
  assert.ok(basket < 0.2 && membership < 0.9, `${basket}, ${membership}`);
});
