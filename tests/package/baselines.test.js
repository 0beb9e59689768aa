// How the baselines predict, against their definitions and against CF4J's and NumPy's figures.
import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, generateRatings, loadRatings, Recommender, splitRatings } from "ejnr";
import { dataPath, needs } from "../support/data.js";
import { group, mean, sum } from "../support/formulas.js";
import { assertClose, fit, profile } from "../support/models.js";
import { BASE, randomRows } from "../support/rows.js";

const U1 = ["ml-100k/u1.base", "ml-100k/u1.test"];

async function onU1(methods) {
  const [train, test] = await Promise.all(U1.map((path) => loadRatings(dataPath(path))));
  const protocol = { split: { type: "given", test }, ranking: "none", fallback: false };
  return (await evaluate(train, { ...protocol, methods })).results;
}

test("MAE and coverage are CF4J 2.3.0's", needs(...U1), async () => {
  const expected = Object.entries({
    jaccard: [0.8211, 0.9964],
    jmsd: [0.8126, 0.9963],
    singularities: [0.8159, 0.9964],
    pip: [0.7966, 0.9978],
    msd: [0.773, 0.9857],
    cosine: [0.8145, 0.9646],
    "adjusted-cosine": [0.7697, 0.9898],
    "constrained-pearson": [0.7857, 0.9831],
  });
  const knn = { method: "user-knn", k: 300, aggregation: "weighted-mean" };
  const results = await onU1(expected.map(([similarity]) => ({ ...knn, similarity })));
  expected.forEach(([, [mae, coverage]], at) => {
    assertClose(results[at].mae, mae, 0.003);
    assertClose(results[at].coverage, coverage, 0.001);
  });
});

test("PMF and BNMF are as accurate as CF4J's", needs(...U1), async () => {
  const [pmf, bnmf] = await onU1([{ method: "pmf", biases: false }, { method: "bnmf" }]);
  assert.ok(pmf.mae <= 0.7985 + 0.01, `PMF: ${pmf.mae}`);
  assert.ok(bnmf.mae <= 0.799 + 0.01, `BNMF: ${bnmf.mae}`);
});

test("the paper's Table 2 comes out as NumPy has it", needs("ml-1m"), async () => {
  const expected = {
    "per-item": [0.724, 0.73, 0.74, 0.747, 0.753],
    "per-user": [0.746, 0.733, 0.728, 0.728, 0.732],
  };
  const knn = { method: "user-knn", aggregation: "weighted-mean", k: [50, 100, 200, 300, 500] };
  const { results } = await evaluate(await loadRatings(dataPath("ml-1m")), {
    methods: Object.keys(expected).map((neighborhood) => ({ ...knn, neighborhood })),
    split: { type: "paper" },
    ranking: "none",
    fallback: false,
  });
  for (const [at, mae] of Object.values(expected).flat().entries()) {
    assertClose(results[at].mae, mae, 0.015);
  }
});

test("the voters are the K nearest, of everyone or of those who can vote", async () => {
  const rows = randomRows(5000, 400, 20);
  const [ratings, raters] = [await loadRatings(rows), group(rows, "item", "user")];
  for (const neighborhood of ["per-user", "per-item"]) {
    for (const k of [1, 12, 90, 1000]) {
      const options = { method: "user-knn", similarity: "jnr", aggregation: "mean" };
      const model = await Recommender.fit(ratings, { ...options, neighborhood, k });
      for (const { id: user } of ratings.users().slice(0, 15)) {
        const nearest = model.similarUsers(user, { count: neighborhood === "per-user" ? k : 1000 });
        for (const [item, given] of raters) {
          const votes = nearest.flatMap(({ id }) => given.get(id) ?? []).slice(0, k);
          const { rating, source } = model.predict(user, item);
          assert.equal(source, votes.length > 0 ? "neighbors" : "bias");
          if (votes.length > 0) assertClose(rating, mean(votes));
        }
      }
    }
  }
});

test("SmartCat's rule centers on the user's mean, whoever votes", async () => {
  const rows = randomRows(300, 20, 25);
  const users = group(rows, "user", "item");
  const meanOf = (user) => mean([...users.get(user).values()]);
  const centered = (user, item) => users.get(user).get(item) - meanOf(user);
  const votersOf = {
    "user-knn": (model, user, item) =>
      model.similarUsers(user, { count: 12 }).map((it) => [it.similarity, centered(it.id, item)]),
    "item-knn": (model, user, item) =>
      model.similarItems(item, { count: 12 }).map((it) => [it.similarity, centered(user, it.id)]),
  };
  for (const [method, voters] of Object.entries(votersOf)) {
    const rule = { similarity: "centered-cosine", aggregation: "deviation-from-mean", k: 12 };
    const model = await fit(rows, { method, ...rule });
    for (const user of users.keys()) {
      const votes = voters(model, user, "3").filter(([, vote]) => !Number.isNaN(vote));
      const shift = sum(votes.map(([w, vote]) => w * vote)) / sum(votes.map(([w]) => Math.abs(w)));
      assertClose(model.predict(user, "3").rating, meanOf(user) + shift, 1e-6);
    }
  }
});

test("M-distance averages the items whose mean lies strictly within the radius", async () => {
  // The means: p 3, x 3.25, y 2.75, z 3.5.
  const data = "a:x=4.5 a:y=2 a:z=5  b:x=2 b:y=3.5 b:z=2 b:p=3";
  const predict = async (radius) =>
    (await fit(data, { method: "m-distance", radius })).predict("a", "p");
  assertClose((await predict(0.5)).rating, (4.5 + 2) / 2);
  assertClose((await predict(0.51)).rating, (4.5 + 2 + 5) / 3);
  assert.equal((await predict(0.25)).source, "bias");
});

for (const method of ["pmf", "bnmf"]) {
  const options = { method, factors: 6, binned: false };

  test(`${method} is seeded, and scores a new profile as it would a known user`, async () => {
    const all = await generateRatings({ users: 300, items: 100, ratings: 12_000 });
    const { train, test } = await splitRatings(all);
    const predictions = (model, who) =>
      test.users().flatMap(({ id }) => {
        const person = who(id);
        return test
          .ratingsOf(id)
          .map(({ item, rating }) => model.predict(person, item).rating - rating);
      });
    const seeded = (seed) => Recommender.fit(train, { ...options, seed });
    const model = await seeded(1);
    const known = predictions(model, (id) => id);
    assert.deepEqual(
      predictions(await seeded(1), (id) => id),
      known,
    );
    assert.notDeepEqual(
      predictions(await seeded(2), (id) => id),
      known,
    );

    const mae = (errors) => mean(errors.map(Math.abs));
    assertClose(mae(predictions(model, (id) => train.ratingsOf(id))), mae(known), 0.01);
    assert.ok(mae(known) < mae(predictions(model, () => [])) - 0.02);
  });

  test(`${method} follows a user's new ratings, and survives a save`, async () => {
    const crowd = BASE.flatMap((row) =>
      [1, 2, 3, 4, 5, 6, 7, 8].map((n) => ({ ...row, user: row.user + n })),
    );
    const model = await fit(crowd, { ...options, beta: 1 });
    assert.equal(model.recommend("a1")[0].item, "p");
    model.rate("a1", "x", 1);
    model.rate("a1", "y", 5);
    assert.equal(model.recommend("a1")[0].item, "q");
    assert.deepEqual(model.recommend("a1"), model.recommend(profile("x=1 y=5")));
    assert.deepEqual((await Recommender.load(model.save())).recommend("a1"), model.recommend("a1"));
  });
}

test("settings out of range, and a fit that diverges, are refused", async () => {
  for (const options of [
    { factors: 0 },
    { iterations: 1e6 },
    { alpha: 0 },
    { radius: -1 },
    { regularization: Number.NaN },
    { geneticWeights: [1, 2, 3, 4, 5] },
    { geneticWeights: [1] },
    { learningRate: 1, regularization: 0 },
  ]) {
    const message = new RegExp(Object.keys(options)[0]);
    const fitting = fit(randomRows(400, 20, 20), { method: "pmf", ...options });
    await assert.rejects(fitting, { code: "invalid-option", message });
  }
});
