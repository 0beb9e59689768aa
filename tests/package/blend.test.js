import assert from "node:assert/strict";
import { test } from "node:test";
import { needs } from "../support/data.js";
import { errors, knownUsers, meanByFifth, ndcg, PEERS, rmse } from "../support/measures.js";
import { assertClose, fit, itemsOf, profile } from "../support/models.js";
import { random, randomRows } from "../support/rows.js";
import { holdout, readRows } from "../support/splits.js";

const sum = (values, of) => [...values].reduce((total, value) => total + of(value), 0);

/** For each user (or item), whether they like each thing that they rated. */
function likesBy(rows, side, other) {
  const table = new Map(rows.map((row) => [row[side], new Map()]));
  for (const row of rows) table.get(row[side]).set(row[other], row.rating > 3);
  return new Map([...table].sort(([a], [b]) => a - b));
}

function compare(a, b) {
  const common = sum(a.keys(), (key) => b.has(key));
  const agree = sum(a, ([key, like]) => b.get(key) === like);
  return { common, product: agree + common, ejnr: agree / (a.size + b.size - common) };
}

/** One item's voters and their weights, as docs/methods.md defines them, with no shortcut. */
function weightsFor(target, items) {
  const ridge = 0.2 * Math.sqrt(sum(items.values(), (raters) => raters.size));
  const product = (a, b) => compare(items.get(a), items.get(b)).product;
  const links = [...items.keys()]
    .map((item) => ({ item, ...compare(items.get(item), items.get(target)) }))
    .filter(({ item, ejnr }) => item !== target && ejnr > 0);
  const votes = sum(links, ({ item, ejnr }) => ejnr ** 2 * (product(item, item) + ridge));
  for (const link of links) {
    link.weight = Math.min(1, (link.ejnr ** 2 * product(target, target)) / votes);
  }
  const raters = (link) => items.get(link.item).size;
  for (const link of links.toSorted((a, b) => raters(a) - raters(b) || b.item - a.item)) {
    const fitted = sum(links, ({ item, weight }) => weight * product(item, link.item));
    const step =
      (link.product - fitted - ridge * link.weight) / (product(link.item, link.item) + ridge);
    link.weight = Math.max(0, link.weight + 0.7 * step);
  }
  return links;
}

for (const [shape, length, size] of [
  ["dense", 500, 30],
  ["sparse", 900, 400],
]) {
  test(`scores follow the documented formula on ${shape} data`, async () => {
    const rows = randomRows(length, size, size, random(3));
    const [users, items] = [likesBy(rows, "user", "item"), likesBy(rows, "item", "user")];
    const model = await fit(rows);
    const lengths = Array.from(users.values(), (own) => own.size).sort((a, b) => a - b);
    const median = lengths[Math.floor(lengths.length / 2)];
    let checked = 0;
    for (const [user, own] of [...users].slice(0, 15)) {
      const neighbors = [...users]
        .filter(([other]) => other !== user)
        .map(([, likes]) => ({ likes, ...compare(own, likes) }));
      const trust = (likes) => Math.min(1, likes.size / (median / 2)) ** 2;
      const mass = (some) => sum(some, ({ ejnr, common, likes }) => ejnr * common * trust(likes));
      for (const { item, score, source } of model.recommend(user)) {
        if (source !== "neighbors") continue;
        const people = mass(neighbors.filter(({ likes }) => likes.get(+item))) / mass(neighbors);
        const links = weightsFor(+item, items).filter((link) => own.get(link.item));
        const votes = people + (own.size / 20) ** 0.2 * sum(links, (link) => link.weight);
        assertClose(score, votes / (1 + sum(items.get(+item).values(), Number)) ** 0.175, 1e-5);
        checked++;
      }
    }
    assert.ok(checked > 20);
  });
}

test("a dislike is never the reason for a pick", async () => {
  const model = await fit("a:film=5 a:sequel=5 b:film=5 b:sequel=5 c:film=1 c:other=5");
  const [first, second] = model.recommend(profile("film=1"));
  assert.deepEqual([first.item, second.item, second.source], ["other", "sequel", "popular"]);
});

test("a new item is recommended at once, and gains its weights on refresh", async () => {
  const model = await fit("a:x=5 b:x=5 b:y=1");
  const kinds = () => model.explain("a", "new").scoreParts.map((part) => part.kind);
  model.rate("b", "new", 5);
  assert.equal(model.recommend("a")[0].item, "new");
  assert.deepEqual(kinds(), ["neighbor"]);
  await model.refresh();
  assert.deepEqual(kinds().sort(), ["item", "neighbor"]);
});

test("on ML-100K, novelty leads step by step to rarer films", needs("ml-100k/u.data"), async () => {
  const rows = readRows("ml-100k");
  const [model, raters] = [await fit(rows), likesBy(rows, "item", "user")];
  for (const who of [profile("50=5"), "196"]) {
    const fame = [0, 0.5, 1].map((novelty) =>
      sum(itemsOf(model.recommend(who, { novelty })), (item) => raters.get(item).size / 10),
    );
    assert.ok(fame[0] > fame[1] && fame[1] > fame[2] && fame[0] > 1.5 * fame[2], `${fame}`);
  }
});

test(
  "on ML-100K it beats every peer, and errors fall as reliability rises",
  needs("ml-100k/u.data"),
  async () => {
    const split = holdout(readRows("ml-100k"), 1);
    const [model, people, peers] = [await fit(split.train), knownUsers(split), PEERS["ml-100k"]];
    assert.ok(ndcg(model, people) > Math.max(...Object.values(peers["ndcg-known"])));
    const misses = errors(model, people);
    assert.ok(rmse(misses) < Math.min(...Object.values(peers.rmse)));
    const fifths = meanByFifth(misses);
    assert.ok(
      fifths.slice(1).every((mae, before) => mae < fifths[before]),
      `${fifths}`,
    );
  },
);
