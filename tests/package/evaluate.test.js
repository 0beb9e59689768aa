import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, generateRatings, loadRatings, Recommender, splitRatings } from "ejnr";
import * as worker from "ejnr/worker";
import { mean, sum } from "../support/formulas.js";
import { assertClose, itemsOf, shuffled } from "../support/models.js";
import { random, randomRows, rows } from "../support/rows.js";

const SHAPE = { users: 120, items: 90, ratings: 2500 };
const ratings = await generateRatings(SHAPE);
const { train, test: heldOut } = await splitRatings(ratings);

const SPLITS = [
  { type: "k-fold", folds: 3 },
  { type: "hold-out", share: 0.3, repeats: 2 },
  { type: "paper", users: 0.5, items: 0.5 },
  { type: "visitors", given: 3, share: 0.4 },
];
const METHODS = [
  { method: "blend", k: 20 },
  { method: "user-knn", similarity: "pearson", k: 4, aggregation: "weighted-mean" },
  { method: "item-knn", k: 6, neighborhood: "per-item" },
  { method: "pmf", factors: 4, iterations: 10 },
];

const rowsOf = (data) =>
  data.users().flatMap(({ id }) => data.ratingsOf(id).map((entry) => ({ user: id, ...entry })));
const untimed = ({ time: _, folds, ...rest }) => ({ ...rest, folds: folds?.map(untimed) });
const figures = async (...args) => (await evaluate(...args)).results.map(untimed);
const discounted = (gains) => sum(gains.map((gain, at) => gain / Math.log2(at + 2)));

/** Every measure from its definition, through the calls that a program would make. */
function measureByHand(model, { ranking, rankBy, count, average, fallback }) {
  const popularity = new Map(train.items().map((item) => [item.id, item.ratings]));
  const [parts, listed] = [{}, new Set()];
  const add = (name, part, whole) => {
    if (whole > 0) parts[name] = [...(parts[name] ?? []), [part, whole]];
  };
  for (const { id } of heldOut.users()) {
    const truths = new Map(heldOut.ratingsOf(id).map(({ item, rating }) => [item, rating]));
    const all = [...truths.keys()].map((item) => ({ item, ...model.predict(id, item) }));
    const made = ({ source }) => source === "neighbors" || source === "factors";
    const kept = all.filter((guess) => fallback || made(guess));
    const errors = kept.map(({ item, rating }) => rating - truths.get(item));
    add("mae", sum(errors.map(Math.abs)), errors.length);
    add("rmse", sum(errors.map((error) => error ** 2)), errors.length);
    add("coverage", all.filter(made).length, all.length);

    const whole = ranking === "whole-catalog";
    const picks = whole
      ? model.recommend(id, { count, rankBy })
      : kept.toSorted((a, b) => made(b) - made(a) || b.rating - a.rating).slice(0, count);
    const gain = (item) => (whole ? Number(truths.get(item) > 3) : 2 ** truths.get(item) - 1);
    const relevant = [...truths.values()].filter((rating) => rating > 3).length;
    const hits = picks.filter(({ item }) => truths.get(item) > 3).length;
    const ideal = [...truths.keys()].map(gain).sort((a, b) => b - a);
    if (relevant > 0 || !whole) add("precision", hits, picks.length);
    if (relevant > 0) add("f1", 2 * hits, picks.length + relevant);
    add("recall", hits, relevant);
    add("ndcg", discounted(itemsOf(picks).map(gain)), discounted(ideal.slice(0, count)));
    const known = itemsOf(picks).filter((item) => popularity.has(item));
    const bits = known.map((item) => Math.log2(train.summary.ratings / popularity.get(item)));
    add("novelty", sum(bits), bits.length);
    for (const item of known) listed.add(item);
  }
  const measures = Object.entries(parts).map(([name, users]) => {
    const root = name === "rmse" ? Math.sqrt : Number;
    return average === "pooled"
      ? [name, root(sum(users.map(([part]) => part)) / sum(users.map(([, whole]) => whole)))]
      : [name, mean(users.map(([part, whole]) => root(part / whole)))];
  });
  return { ...Object.fromEntries(measures), catalogCoverage: listed.size / popularity.size };
}

test("every measure is what its definition gives", async () => {
  for (const options of METHODS) {
    const model = await Recommender.fit(train, options);
    for (const { rankBy, ...protocol } of [
      { ranking: "whole-catalog", rankBy: "score", fallback: true },
      { ranking: "whole-catalog", rankBy: "rating", fallback: true },
      { ranking: "held-out-only", fallback: true },
      { ranking: "held-out-only", fallback: false },
    ]) {
      for (const average of ["pooled", "per-user"]) {
        const plan = { ...protocol, average, count: 3 };
        const [ours] = await figures(ratings, { ...plan, methods: [{ ...options, rankBy }] });
        const expected = Object.entries(measureByHand(model, { ...plan, rankBy }));
        assert.equal(expected.length, 9);
        for (const [name, value] of expected) assertClose(ours[name], value);
      }
    }
  }
});

test("a given split is the hold-out that made it, whatever the ids' indices", async () => {
  const load = (side) => loadRatings(rowsOf(side), { catalog: ratings.catalog() });
  const [base, test] = [await load(train), await load(heldOut)];
  const methods = METHODS.slice(0, 3);
  assert.deepEqual(
    await figures(base, { methods, split: { type: "given", test } }),
    await figures(ratings, { methods }),
  );
});

test("a sweep gives what each K and N gives alone", async () => {
  for (const options of METHODS.slice(0, 3)) {
    const swept = await figures(ratings, { methods: [{ ...options, k: [9, 2] }], count: [1, 7] });
    const alone = [];
    for (const k of [9, 2]) {
      for (const count of [1, 7]) {
        alone.push(...(await figures(ratings, { methods: [{ ...options, k }], count })));
      }
    }
    assert.deepEqual(swept, alone);
  }
});

test("splits are seeded, ignore the rows' order, and hold out what they say", async () => {
  const reordered = await loadRatings(shuffled(rowsOf(ratings), random(4)));
  const methods = [{ method: "user-knn" }];
  const tested = [];
  for (const split of SPLITS) {
    const [result] = await figures(ratings, { methods, split });
    assert.deepEqual(await figures(reordered, { methods, split }), [result]);
    assert.notEqual((await figures(ratings, { methods, split, seed: 2 }))[0].mae, result.mae);
    assert.equal((await figures(ratings, { methods, split, sample: 7 }))[0].users, 7);
    tested.push(result);
  }
  const [kFold, holdOut, paper, visitors] = tested;
  assert.equal(sum(kFold.folds.map((fold) => fold.ratings)), SHAPE.ratings);
  const maes = kFold.folds.map((fold) => fold.mae);
  assertClose(kFold.mae, mean(maes));
  assertClose(kFold.spread.mae, Math.sqrt(sum(maes.map((mae) => (mae - kFold.mae) ** 2)) / 2));
  assertClose(holdOut.ratings / SHAPE.ratings, 0.3, 0.03);
  assertClose(paper.ratings / SHAPE.ratings, 0.25, 0.06);
  assertClose(visitors.users / SHAPE.users, 0.4, 0.12);
  assert.deepEqual(visitors.spread, {});
});

test("a visitor shows exactly the given number of ratings", async () => {
  const full = Array.from({ length: 400 }, (_, n) => ({ user: n % 50, item: Math.floor(n / 50) }));
  const split = { type: "visitors", given: 3 };
  const [{ users, ratings: hidden, recall }] = await figures(await loadRatings(full), {
    split,
    count: 5,
  });
  assert.deepEqual([hidden, recall], [users * (8 - 3), 1]);
});

test("nothing leaks: no method predicts noise, under any split", async () => {
  const next = random(11);
  const coins = randomRows(9000, 150, 80).map((row) => ({ ...row, rating: next() < 0.5 ? 1 : 5 }));
  const methods = [...METHODS, { method: "user-knn", k: 1 }, { method: "m-distance" }];
  for (const split of SPLITS) {
    // On a coin toss between 1 and 5, whatever is predicted is off by 2 on average.
    for (const { mae } of await figures(await loadRatings(coins), { methods, split })) {
      assertClose(mae, 2, 0.05);
    }
  }
});

test("a constant scorer gains nothing from its ties", async () => {
  const base = await loadRatings(rows("a:w=3 b:w=3 b:x=3 b:y=3 b:z=3"));
  for (const ranking of ["whole-catalog", "held-out-only"]) {
    for (const rankBy of ["score", "rating"]) {
      const precision = async (truths) => {
        const split = { type: "given", test: await loadRatings(rows(truths)) };
        const methods = [{ method: "bias", rankBy }];
        return (await figures(base, { methods, split, ranking, count: 1 }))[0].precision;
      };
      assert.equal(await precision("a:z=5 a:y=1 a:x=1"), 0);
      assert.equal(await precision("a:z=1 a:y=1 a:x=5"), 1);
    }
  }
});

test("likesOnly trains on likes, and is still judged on stars", async () => {
  const thumbs = rowsOf(train).map((row) => ({ ...row, rating: row.rating > 3 ? 5 : 1 }));
  const split = { type: "given", test: heldOut };
  assert.deepEqual(
    await figures(train, { split, methods: [{ ...METHODS[1], likesOnly: true }] }),
    await figures(await loadRatings(thumbs), { split, methods: [METHODS[1]] }),
  );
});

test("single neighbors' errors are binned by their similarity", async () => {
  // a's Jaccard is 2/3 with b, 1/4 with c, and undefined with d.
  const base = await loadRatings(rows("a:x=5 a:y=5 b:x=1 b:y=1 b:p=4 c:x=5 c:q=1 c:p=1 d:p=2"));
  const [{ errorBySimilarity }] = await figures(base, {
    split: { type: "given", test: await loadRatings(rows("a:p=5 a:q=3")) },
    methods: [{ method: "user-knn", similarity: "jaccard" }],
    similarityBins: [0, 0.25, 0.5, 1],
  });
  assert.deepEqual(errorBySimilarity, [
    { from: 0, to: 0.25, votes: 0 },
    { from: 0.25, to: 0.5, votes: 2, mae: 3 },
    { from: 0.5, to: 1, votes: 1, mae: 1 },
  ]);
});

test("every result names its protocol, and reports times and memory", async () => {
  const usual = await evaluate(ratings);
  const [{ label, k, count, ranking, time }] = usual.results;
  assert.deepEqual([label, k, count, ranking], ["blend", 300, 10, "whole-catalog"]);
  assert.match(usual.protocol, /20% of the ratings.*whole catalog/);
  assert.ok(time.build > 0 && time.neighbors > 0 && time.prediction > 0 && usual.memoryBytes > 0);

  const paper = await evaluate(ratings, { methods: METHODS, ranking: "held-out-only", sample: 9 });
  assert.match(paper.protocol, /at most 9 test users.*held-out items only/);
  assert.deepEqual(
    paper.results.map((result) => `${result.label}, ${result.ranking}`),
    ["blend", "user-knn pearson", "item-knn ejnr", "pmf"].map((name) => `${name}, held-out-only`),
  );
});

test("bad options are refused by name", async () => {
  for (const [options, message, code = "invalid-option"] of [
    [{ rankng: "none" }, /did you mean "ranking"/],
    [{ methods: [{ rankby: "score" }] }, /did you mean "rankBy"/],
    [{ methods: [] }, /methods/],
    [{ methods: [{ k: [5, 0] }] }, /k must/],
    [{ count: [] }, /count/],
    [{ sample: 0 }, /sample/],
    [{ similarityBins: [1, 0] }, /similarityBins/],
    [{ split: { type: "folds" } }, /type/],
    [{ split: { type: "k-fold", folds: 1 } }, /folds/],
    [{ split: { type: "k-fold", share: 0.1 } }, /another type/],
    [{ split: { type: "hold-out", share: 20 } }, /share/],
    [{ split: { type: "given" } }, /test/],
    [{ split: { type: "given", test: heldOut } }, /in both the training and the test set/],
    [{ split: { type: "visitors", given: 1000 } }, /no rating to test/, "no-ratings"],
    [{ count: Array(100_001).fill(1) }, /more than 100000/, "limit-exceeded"],
    [{ workers: 2 }, /ejnr\/worker/],
  ]) {
    await assert.rejects(evaluate(ratings, options), { code, message });
  }
});

const LONG = {
  methods: [{ method: "pmf", iterations: 10_000 }],
  split: { type: "k-fold", folds: 50 },
};

for (const [name, api, more] of [
  ["one thread", { evaluate, generateRatings }],
  ["a pool", worker, { workers: 2 }],
]) {
  test(`${name} reports progress, and stops when told to`, async () => {
    const [data, stop, fractions] = [await api.generateRatings(SHAPE), new AbortController(), []];
    const onProgress = ({ fraction }) => fractions.push(fraction) === 5 && stop.abort();
    const running = api.evaluate(data, { ...LONG, ...more, signal: stop.signal, onProgress });
    await assert.rejects(running, { code: "aborted" });
    assert.deepEqual(
      fractions,
      fractions.toSorted((a, b) => a - b),
    );
    assert.ok(fractions.at(-1) < 0.5);
    assert.equal((await api.evaluate(data, more)).results.length, 1);
  });
}

test("a pool gives exactly what one worker gives", async () => {
  const data = await (await worker.generateRatings(SHAPE)).without([ratings.users()[0].id]);
  const parts = await worker.splitRatings(data);
  const plan = { methods: METHODS, count: [2, 10], similarityBins: [-1, 0, 1], sample: 50 };
  for (const [base, split, workers] of [
    [data, SPLITS[0], 2],
    [data, SPLITS[3], 3],
    [parts.train, { type: "given", test: parts.test }, 2],
  ]) {
    const run = (more) => worker.evaluate(base, { ...plan, split, ...more });
    const [one, pool] = [await run(), await run({ workers })];
    assert.deepEqual(pool.results.map(untimed), one.results.map(untimed));
  }
  await assert.rejects(worker.evaluate(data, { workers: 0 }), { code: "invalid-option" });
  await assert.rejects(worker.evaluate(data, { workers: 2, sample: 0 }), {
    code: "invalid-option",
  });
});
