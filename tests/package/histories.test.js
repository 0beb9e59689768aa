// What `blend` makes of times, orders and repeats.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { loadRatings, Recommender } from "ejnr";
import { needs } from "../support/data.js";
import { byFame, tinyAccounts } from "../support/fakes.js";
import { ndcgOfCases, TIMED_PEERS } from "../support/measures.js";
import { assertAddsUp, assertClose, fit, itemsOf, shuffled } from "../support/models.js";
import { random } from "../support/rows.js";
import { DAY, history, randomShop, sequences } from "../support/shop.js";
import { readRows } from "../support/splits.js";
import { nextItem } from "../support/timed-splits.js";

const first = (model, who, options) => model.recommend(who, options)[0].item;
const termOf = (model, who, item, kind) =>
  model.explain(who, item).scoreParts.filter((part) => part.kind === kind);
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).flat();

test("what follows an item comes before what precedes it", async () => {
  const model = await fit(sequences("a b c", "a b c", "a b c"));
  assert.deepEqual(itemsOf(model.recommend(history("b"))), ["c", "a"]);
  assert.deepEqual(termOf(model, [{ item: "b" }], "c", "follows"), [], "a set has no order");
  const [{ id, rating }] = termOf(model, history("b"), "c", "follows");
  assert.deepEqual([id, rating], ["b", 1]);
});

test("the latest items count most, whether the data has times or not", async () => {
  const timed = sequences("a a2", "a a2", "b b2", "b b2");
  for (const rows of [timed, timed.map(({ time: _, ...row }) => row)]) {
    const model = await fit(rows);
    assert.equal(first(model, history("a b")), "b2");
    assert.equal(first(model, history("b a")), "a2");
    assert.equal(first(model, history("b a b")), "b2", "an item may recur");
    assert.equal(first(model, [{ item: "b", time: 1 }, { item: "a" }]), "b2", "no time is oldest");
  }
});

test("a known user's own times count, and what they rate is their latest", async () => {
  const model = await fit(sequences("a b", "b a", "a a2", "a a2", "b b2", "b b2", "c c2", "c c2"));
  assert.deepEqual([first(model, 0), first(model, 1)], ["b2", "a2"]);
  model.rate(0, "c");
  assert.ok(itemsOf(model.recommend(0, { count: 2 })).includes("c2"));
});

test("a time is a Date, ISO text or a number, and the later rating of an item wins", async () => {
  const model = await fit("a:x=5 a:p=5 b:x=1 b:q=5");
  const lists = [
    [new Date("2024-03-02"), new Date("2024-03-01")],
    ["2024-03-01T00:00:01Z", "2024-03-01"],
    [1_709_337_600, 1_709_251_200_000],
  ].map(([later, earlier]) =>
    model.recommend([
      { item: "x", rating: 5, time: later },
      { item: "x", rating: 1, time: earlier },
    ]),
  );
  for (const list of lists) assert.equal(list[0].item, "p");
  for (const time of ["soon", Number.NaN, new Date(Number.NaN), 1e30, {}]) {
    assert.throws(() => model.recommend([{ item: "x", time }]), { code: "invalid-argument" });
  }
});

test("follow links are those of the documented formula", async () => {
  const next = random(5);
  const items = Array.from({ length: 40 }, (_, n) => `i${n}`);
  const orders = times(30, () => [shuffled(items, next).slice(0, 15 + 15 * next())]);
  const model = await fit(sequences(...orders.map((own) => own.join(" "))));
  const likes = (item) => orders.filter((own) => own.includes(item)).length;
  const usual = 2 + items.reduce((sum, it) => sum + likes(it) ** 2, 0) / orders.flat().length;
  const unit = (Math.max(...items.map(likes)) + 1) ** -0.175;
  const relative = (item) => (likes(item) + 2) / usual;
  const link = (from, to) => {
    const gaps = orders
      .filter((own) => own.includes(from) && own.includes(to))
      .map((own) => own.indexOf(to) - own.indexOf(from))
      .filter((gap) => Math.abs(gap) <= 20);
    const count = gaps.reduce((sum, gap) => sum + Math.abs(gap) ** -0.7 * (gap > 0 ? 1 : 0.2), 0);
    return 0.1 * ((10 * count) / usual / relative(from) ** 0.65 / relative(to) ** 0.15) ** 0.75;
  };
  const weights = { i1: 2 ** -1.25, i2: 1 };
  for (const item of items.slice(3)) {
    const terms = termOf(model, history("i1 i2"), item, "follows");
    assert.equal(terms.length, 2);
    for (const { id, value } of terms) {
      assertClose(value, (unit * weights[id] * link(id, item)) / Math.sqrt(1 + weights.i1), 1e-6);
    }
  }
});

test("items of one order are stronger evidence than items of one customer", async () => {
  const model = await fit(
    times(6, (user) => [
      { user, item: "tea", order: `${user}a` },
      { user, item: "teapot", order: `${user}a` },
      { user, item: "socks", order: `${user}b` },
    ]),
  );
  assert.equal(first(model, [{ item: "tea" }]), "teapot");
  assert.equal(termOf(model, [{ item: "tea" }], "teapot", "basket")[0].id, "tea");
  assert.deepEqual(termOf(model, [{ item: "tea" }], "socks", "basket"), []);
});

describe("old sales fade", () => {
  /** "old" sells for 150 days, and "new" for the last 60. Everyone buys "tea" too. */
  const seasons = (unit = DAY) =>
    times(210, (day) =>
      ["tea", day < 150 ? "old" : "new"].map((item) => ({
        user: day,
        item,
        time: new Date(1.6e12 + day * unit),
      })),
    );
  const ask = (model, who) => first(model, who, { exclude: ["tea"] });

  test("in the fallback and in the evidence, at the data's own pace", async () => {
    for (const unit of [DAY, DAY / 1000]) {
      const model = await fit(seasons(unit));
      assert.deepEqual([ask(model, []), ask(model, [{ item: "tea" }])], ["new", "new"]);
      const trend = (item) => termOf(model, [{ item: "tea" }], item, "trend")[0].value;
      assert.ok(trend("new") > 0 && trend("old") < 0);
    }
    assert.equal(ask(await fit(seasons(), { method: "trending" }), []), "new");
    assert.equal(ask(await fit(seasons(), { method: "popular" }), []), "old");
  });

  test("whatever a few mistyped years say", async () => {
    const typos = ["1970-01-02", "9020-01-01"].map((time) => ({ user: time, item: "old", time }));
    assert.equal(ask(await fit([...seasons(), ...typos]), []), "new");
  });

  test("but not where demand is steady, or where times only count steps", async () => {
    const next = random(2);
    const steady = seasons().map((row) => ({ ...row, item: `${Math.floor(5 * next())}` }));
    const steps = sequences(...times(50, () => "0 1 2"), ...times(20, () => "0 1 2 3 4"));
    for (const rows of [steady, steps]) {
      const [trending, popular] = [{ method: "trending" }, { method: "popular" }];
      const lists = [await fit(rows, trending), await fit(rows, popular)].map((it) =>
        it.recommend([]),
      );
      assert.deepEqual(...lists);
    }
  });
});

describe("repeats", () => {
  const repeats = { repeats: true };
  const bought = (user, item, ...days) =>
    days.map((day) => ({ user, item, time: 1.6e12 + day * DAY }));

  test("offer what is had again and again before what is had once", async () => {
    const model = await fit([
      ...times(9, (user) => [...bought(user, "milk", user, 20, 30), ...bought(user, "couch", 25)]),
      ...["milk", "couch"].flatMap((item) => bought("me", item, 10)),
    ]);
    assert.deepEqual(model.recommend("me"), []);
    const picks = model.recommend("me", repeats);
    assert.deepEqual(itemsOf(picks), ["milk", "couch"]);
    assert.equal(picks[0].source, "repeat");
  });

  test("put what is due before what has only just been had", async () => {
    const model = await fit([...bought("me", "due", 0, 30), ...bought("me", "fresh", 29, 59)]);
    const value = (item) => termOf(model, "me", item, "repeat")[0].value;
    assertClose(value("fresh") / value("due"), 0.5 / (0.5 + (0.5 * 29) / 30), 1e-6);
  });

  test("go by counts where there are no times, and never bring back a dislike", async () => {
    const plays = [1, 50, 7].map((count, item) => ({ user: "me", item, count }));
    assert.deepEqual(itemsOf((await fit(plays)).recommend("me", repeats)), ["1", "2", "0"]);
    const stars = await fit("me:x=5 me:y=1 you:x=5 you:y=5");
    assert.deepEqual(itemsOf(stars.recommend("me", repeats)), ["x"]);
  });
});

test("one person's loop does not outvote many people", async () => {
  const loop = times(200, () => "hit spam").join(" ");
  const model = await fit(sequences(loop, ...times(40, (n) => `hit next ${n} ${n + 1} ${n + 2}`)));
  assert.equal(first(model, history("hit")), "next");
});

describe("on a random shop with times, orders and a catalog", async () => {
  const next = random(3);
  const { rows, catalog } = randomShop(next);
  const model = await Recommender.fit(await loadRatings(rows, { catalog }));
  const some = (length) => shuffled(catalog, next).slice(0, length);
  const whos = [
    rows[0].user,
    [],
    ...[1, 3, 30].map((length) => some(length).map(({ id }) => ({ item: id }))),
    ...[1, 4].map((length) => some(length).map(({ id }, time) => ({ item: id, time }))),
    rows.slice(0, 50),
  ];
  const all = { count: Infinity, repeats: true };
  const lists = (each) => whos.map((who) => each.recommend(who, all));

  test("every kind of term is shown, and they add up", () => {
    const kinds = new Set();
    for (const who of whos) {
      const novelty = next() < 0.5 ? 0 : next();
      for (const pick of model.recommend(who, { ...all, novelty })) {
        const { scoreParts, ratingParts, ...figures } = model.explain(who, pick.item, { novelty });
        assert.deepEqual(figures, pick);
        assertAddsUp(scoreParts, pick.score);
        for (const { kind } of scoreParts) kinds.add(kind);
      }
    }
    const expected = "basket catalog follows item neighbor novelty popularity repeat trend";
    assert.equal([...kinds].sort().join(" "), expected);
  });

  test("the order of rows and of a history does not matter", async () => {
    const other = await Recommender.fit(await loadRatings(shuffled(rows, next), { catalog }));
    for (const who of whos) {
      const scores = new Map(model.recommend(who, all).map((pick) => [pick.item, pick.score]));
      const picks = other.recommend(Array.isArray(who) ? who.toReversed() : who, all);
      assert.equal(picks.length, scores.size);
      for (const { item, score } of picks) assertClose(score, scores.get(item), 1e-5);
    }
  });

  test("a saved model answers alike, changes included", async () => {
    const changed = await Recommender.load(model.save());
    assert.deepEqual(lists(changed), lists(model));
    for (const { id } of [...some(20), { id: "unheard of" }]) changed.rate(rows[0].user, id);
    for (const { user, item } of rows.slice(60, 90)) changed.unrate(user, item);
    assert.deepEqual(lists(await Recommender.load(changed.save())), lists(changed));
  });
});

test(
  "on ML-100K, the next item is foretold better than by SASRec",
  needs("ml-100k/u.data"),
  async () => {
    const { train, cases } = nextItem("ml-100k");
    assert.ok(ndcgOfCases(await fit(train), cases) > TIMED_PEERS["next-item"]["ml-100k"].sasrec);
  },
);

test("on ML-100K, ten tiny accounts do not push a film", needs("ml-100k/u.data"), async () => {
  const rows = readRows("ml-100k");
  const films = byFame(rows).map(([item]) => item);
  const pairs = [0, 20, 99, 300].map((place) => [films[place], films.at(-1 - place)]);
  const model = await fit([...rows, ...pairs.flatMap((pair) => tinyAccounts(10, ...pair))]);
  for (const [known, pushed] of pairs) {
    assert.ok(!itemsOf(model.recommend([{ item: known, rating: 5 }])).includes(pushed), known);
  }
});
