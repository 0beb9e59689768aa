import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { evaluate, generateRatings, loadRatings, Recommender } from "ejnr";
import { dataPath, needs } from "../support/data.js";
import { formulas } from "../support/formulas.js";
import { assertClose, fit } from "../support/models.js";
import { random, randomRows } from "../support/rows.js";

const geneticWeights = [0.9, 0.4, -0.1, -0.3, -1];
const knn = (similarity, more) => ({ method: "user-knn", similarity, geneticWeights, ...more });

/** a and b are the users of the paper's Figure 4. */
const EXAMPLE = Object.entries({ a: "5555.25.553.", b: ".52..2.5515.", c: "434.15..2413" }).flatMap(
  ([user, stars]) =>
    [...stars].flatMap((star, item) => (star === "." ? [] : { user, item, rating: Number(star) })),
);
const EXAMPLE_VALUES = {
  msd: 0.697917,
  jmsd: 0.41875,
  cjmsd: 0.034896,
  cosine: 0.862185,
  "adjusted-cosine": -0.361873,
  "centered-cosine": 0.074915,
  pearson: 0.082969,
  "constrained-pearson": 0.171499,
  spearman: -0.018257,
  "spearman-unranked": 0.171429,
  singularities: 0.103395,
  pip: 3307.611111,
  nhsm: 0.015462,
  genetic: (3 * 0.9 - 0.1 - 0.3 - 1) / 6,
};
const SUMMED = Object.keys(EXAMPLE_VALUES);

test("the worked example", async () => {
  const values = { ...EXAMPLE_VALUES, ejnr: 0.3, jnr: 0, jaccard: 0.6 };
  for (const [similarity, expected] of Object.entries(values)) {
    assertClose((await fit(EXAMPLE, knn(similarity))).similarity("a", "b"), expected, 1e-6);
  }
  assertClose((await fit(EXAMPLE, knn("cjmsd"))).similarity("b", "a"), 0.104688, 1e-6);
});

test("every pair that CF4J 2.3.0 scored", needs("ml-100k/u1.base"), async () => {
  const csv = readFileSync(new URL("../fixtures/cf4j-similarities.csv", import.meta.url), "utf8");
  const [header, ...pairs] = csv
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  assert.ok(pairs.length > 100);
  const ratings = await loadRatings(dataPath("ml-100k/u1.base"));
  for (const similarity of header.slice(2)) {
    const model = await Recommender.fit(ratings, knn(similarity));
    for (const pair of pairs) {
      const [ours, theirs] = [model.similarity(pair[0], pair[1]), pair[header.indexOf(similarity)]];
      if (theirs === "") assert.equal(ours, undefined);
      else assertClose(similarity === "pearson" ? (ours + 1) / 2 : ours, Number(theirs), 1e-4);
    }
  }
});

/** Ratings on each kind of scale, with its like threshold. Eighths are exact in either precision. */
const SCALES = {
  stars: [[1, 5], 3, (share) => 1 + Math.floor(5 * share)],
  "half stars": [[0.5, 5], 3, (share) => Math.ceil(10 * share) / 2],
  continuous: [[-10, 10], 0, (share) => Math.round(160 * share) / 8 - 10],
};

function drawRows(rate, next, [length, users, items]) {
  const rows = randomRows(length, users, items, next);
  return rows.map((row) => ({ ...row, rating: rate(next()) }));
}

for (const [name, [scale, likeAbove, rate]] of Object.entries(SCALES)) {
  test(`each similarity is its formula on ${name}, for users and for items`, async () => {
    const rows = drawRows(rate, random(3), [110, 14, 16]);
    const ratings = await loadRatings(rows, { scale });
    const models = await Promise.all(SUMMED.map((each) => Recommender.fit(ratings, knn(each))));
    for (const [of, call] of Object.entries({ users: "similarity", items: "itemSimilarity" })) {
      const ids = ratings[of]().map(({ id }) => id);
      for (const pair of ids.flatMap((a) => ids.flatMap((b) => (a === b ? [] : [[a, b]])))) {
        const expected = formulas(rows, of, pair, { scale, likeAbove, geneticWeights });
        SUMMED.forEach((similarity, at) => {
          const [ours, theirs] = [models[at][call](...pair), expected[similarity]];
          if (Number.isFinite(theirs)) assertClose(ours, theirs, 1e-5);
          else assert.equal(ours, undefined, `${similarity} of ${of} ${pair}`);
        });
      }
    }
  });

  test(`both ways of running give the same neighbors on ${name}`, async () => {
    const next = random(5);
    for (const shape of [
      [3000, 90, 40],
      [500, 300, 200],
    ]) {
      const ratings = await loadRatings(drawRows(rate, next, shape), { scale });
      const offLevel = ratings.items().map(({ id }) => ({ item: id, rating: 1 + 4 * next() }));
      for (const similarity of SUMMED) {
        const answers = async (kernel) => {
          const model = await Recommender.fit(ratings, knn(similarity, { kernel }));
          return [
            await model.neighborGraph({ k: 7 }),
            await model.neighborGraph({ k: 7, of: "items" }),
            model.similarUsers(offLevel, { count: 1000 }),
          ];
        };
        assert.deepEqual(await answers("columns"), await answers("sparse"), similarity);
      }
    }
  });
}

test("after ratings change, neighbors are those of a fresh fit", async () => {
  const next = random(9);
  const first = drawRows(SCALES.stars[2], next, [300, 30, 20]);
  const later = drawRows(SCALES["half stars"][2], next, [25, 34, 24]);
  const [scale, gone] = [[0.5, 5], first[0].user];
  const left = [...first, ...later].filter((row) => row.user !== gone);
  for (const similarity of SUMMED) {
    const model = await Recommender.fit(await loadRatings(first, { scale }), knn(similarity));
    for (const { user, item, rating } of later) {
      model.rate(user, item, rating);
      model.similarUsers(user);
      model.similarItems(item);
    }
    for (let item = 0; item < 24; item++) model.unrate(gone, item);
    const fresh = await Recommender.fit(await loadRatings(left, { scale }), knn(similarity));
    for (const of of ["users", "items"]) {
      const [ours, theirs] = [model, fresh].map((each) => each.neighborGraph({ k: 50, of }));
      const [{ similarities }, expected] = [await ours, await theirs];
      assert.equal(similarities.length, expected.similarities.length, similarity);
      for (const [at, value] of similarities.entries()) {
        assertClose(value, expected.similarities[at], 1e-5);
      }
    }
  }
});

test("a user who rates everything alike has no correlation, and no NaN gets out", async () => {
  for (const similarity of ["pearson", "centered-cosine", "spearman", "constrained-pearson"]) {
    const model = await fit("a:x=3 a:y=3  b:x=5 b:y=1 b:p=4", knn(similarity));
    assert.equal(model.similarity("a", "b"), undefined);
    assert.deepEqual(model.similarUsers("a"), []);
    assert.ok(Number.isFinite(model.predict("a", "p").rating));
  }
});

test("the genetic weights are seeded, stored, and better than flat ones", async () => {
  const ratings = await generateRatings({ users: 150, items: 80, ratings: 4000 });
  const options = { method: "user-knn", similarity: "genetic", k: 15 };
  const evolve = (seed) => Recommender.fit(ratings, { ...options, seed });
  const [model, again, other] = [await evolve(1), await evolve(1), await evolve(2)];
  const weights = model.settings.geneticWeights;
  assert.deepEqual(again.settings.geneticWeights, weights);
  assert.notDeepEqual(other.settings.geneticWeights, weights);
  assert.deepEqual((await Recommender.load(model.save())).settings.geneticWeights, weights);

  // One split's 800 ratings are too few to tell the two apart.
  const methods = [options, { ...options, geneticWeights: [1, 1, 1, 1, 1] }];
  const plan = { methods, split: { type: "k-fold", folds: 5 }, ranking: "none" };
  const [learned, blind] = (await evaluate(ratings, plan)).results;
  assert.ok(learned.mae < blind.mae, `${learned.mae} against ${blind.mae}`);
});

test("on real ratings, evolved weights beat flat ones", needs("ml-100k"), async () => {
  const options = { method: "user-knn", similarity: "genetic" };
  const methods = [options, { ...options, geneticWeights: [1, 1, 1, 1, 1] }];
  const ratings = await loadRatings(dataPath("ml-100k"));
  const [evolved, flat] = (await evaluate(ratings, { methods, ranking: "none" })).results;
  assert.ok(evolved.mae < flat.mae, `${evolved.mae} against ${flat.mae}`);
});

test(
  "evolved weights predict better than ones that favor disagreement",
  needs("ml-100k"),
  async () => {
    const options = {
      method: "user-knn",
      similarity: "genetic",
      aggregation: "deviation-from-mean",
    };
    const methods = [
      options,
      { ...options, geneticWeights: [-1, -0.5, 0, 0.5, 1] },
      { ...options, geneticWeights: [1, 1, 1, 1, 1] },
    ];
    const ratings = await loadRatings(dataPath("ml-100k"));
    const [evolved, contrary, flat] = (await evaluate(ratings, { methods, ranking: "none" }))
      .results;
    assert.ok(evolved.mae < contrary.mae - 0.03, `${evolved.mae} against ${contrary.mae}`);
    // With this aggregation the flat weights are the best known, and the search must find them.
    assert.ok(evolved.mae <= flat.mae, `${evolved.mae} against ${flat.mae}`);
  },
);
