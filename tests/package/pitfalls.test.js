// Faults that users report against other recommenders, each as its smallest input.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { engineInfo, evaluate, loadRatings, Recommender } from "ejnr";
import { fit, itemsOf, profile } from "../support/models.js";
import { BASE, randomRows, rows } from "../support/rows.js";

const WEIGHTED = { method: "user-knn", aggregation: "weighted-mean" };

for (const method of ["blend", "user-knn", "item-knn"]) {
  describe(method, () => {
    test("a newcomer needs no refit, and gets a list of their own", async () => {
      const model = await fit(BASE, { method });
      const before = await model.neighborGraph();
      assert.deepEqual(itemsOf(model.recommend(profile("x=5 y=1"))), ["p", "q"]);
      assert.deepEqual(itemsOf(model.recommend(profile("x=1 y=5"))), ["q", "p"]);
      assert.deepEqual(await model.neighborGraph(), before);
    });

    test("one voice does not beat many", async () => {
      const data = "a:x=5 b:x=5 c:x=5 d:x=5 b:rare=5 b:hit=5 c:hit=5 d:hit=4";
      assert.deepEqual(itemsOf((await fit(data, { method })).recommend("a")), ["hit", "rare"]);
    });

    test("purchases need no ratings", async () => {
      const model = await fit("a:x b:x b:p c:x c:p c:q", { method });
      assert.deepEqual(itemsOf(model.recommend("a")), ["p", "q"]);
    });

    test("the fallback is marked, comes last, and holds nothing rated", async () => {
      const model = await fit("a:x=5 b:x=5 b:p=4 c:hit=5 d:hit=5 e:hit=5 e:q=5", { method });
      assert.deepEqual(
        model.recommend("a").map(({ item, source }) => `${item} ${source}`),
        ["p neighbors", "hit popular", "q popular"],
      );
      assert.deepEqual(itemsOf(model.recommend(profile("hit=1"))), ["x", "p", "q"]);
    });

    test("a filter that names a rated item does not bring it back", async () => {
      const picks = (await fit(BASE, { method })).recommend("a", { include: ["p", "x"] });
      assert.deepEqual(itemsOf(picks), ["p"]);
    });

    test("a changed rating leaves the set that it was in", async () => {
      const model = await fit(BASE, { method });
      const others = BASE.filter(({ user, item }) => user !== "a" || item !== "x");
      for (const rating of [5, 1, undefined]) {
        if (rating) model.rate("a", "x", rating);
        else model.unrate("a", "x");
        const fresh = await fit(rating ? [...others, ...rows(`a:x=${rating}`)] : others, {
          method,
        });
        assert.deepEqual(await model.neighborGraph(), await fresh.neighborGraph());
        assert.deepEqual(model.similarItems("x"), fresh.similarItems("x"));
      }
    });

    test("one rating, or none left, is still a model", async () => {
      const model = await fit("a:x=5", { method });
      assert.deepEqual(model.recommend("a"), []);
      assert.deepEqual(itemsOf(model.recommend([])), ["x"]);
      model.unrate("a", "x");
      await model.refresh();
      assert.deepEqual(model.recommend([]), []);
      model.rate("b", "y", 4);
      assert.deepEqual(itemsOf(model.recommend([])), ["y"]);
    });
  });
}

test("nobody is their own neighbor", async () => {
  assert.equal((await fit("a:x=5 a:y=1 b:x=5 b:y=3", WEIGHTED)).predict("a", "y").rating, 3);
});

test("neighbors who cast no vote are not in the divisor", async () => {
  assert.equal((await fit("a:x=5 b:x=5 c:x=5 b:p=4", WEIGHTED)).predict("a", "p").rating, 4);
});

test("a scale may be negative", async () => {
  assert.equal((await fit("a:x=-9.5 b:x=-9 b:p=-2.5", WEIGHTED)).predict("a", "p").rating, -2.5);
});

test("0 is a rating, and the last of a repeated pair wins", async () => {
  assert.equal((await loadRatings(rows("a:x=0 a:y=4"))).summary.ratings, 2);
  const repeated = await loadRatings(rows("a:x=1 a:x=5"));
  assert.deepEqual(repeated.ratingsOf("a"), profile("x=5"));
  assert.equal(repeated.summary.duplicates, 1);
});

test('the number 196 means "196", but "007" is not "7"', async () => {
  const model = await fit("196:007=5 2:007=5 2:7=5");
  assert.deepEqual(itemsOf(model.recommend(196)), ["7"]);
  assert.deepEqual(itemsOf(model.recommend([{ item: 7 }])), ["007"]);
});

test("refused calls leave the model working", async () => {
  const ratings = await loadRatings(BASE);
  const model = await Recommender.fit(ratings);
  const before = model.recommend("a");
  assert.throws(() => model.rate("a", "p", Number.NaN), { code: "invalid-rating" });
  assert.throws(() => model.rate("new", "p", 6), { code: "invalid-rating" });
  assert.throws(() => model.recommend(profile("x=0")), { code: "invalid-rating", message: /"x"/ });
  assert.throws(() => model.recommend("a", { novelty: 2 }), { code: "invalid-option" });
  assert.throws(() => model.recommendForGroup([]), { code: "invalid-argument" });
  await assert.rejects(Recommender.fit(ratings, { k: 0 }), { code: "invalid-option" });
  await assert.rejects(model.neighborGraph({ k: 0 }), { code: "invalid-option" });
  assert.deepEqual(model.recommend("a"), before);
});

test("a rating under another name is refused, and not taken for a like", async () => {
  const refusal = { code: "invalid-argument", message: /did you mean "rating"/ };
  await assert.rejects(loadRatings([{ user: "a", item: "x", Rating: 1 }]), refusal);
  const model = await fit(BASE);
  assert.throws(() => model.recommend([{ item: "x", score: 1 }]), refusal);
  assert.deepEqual(model.recommend([{ item: "x", title: "X" }]), model.recommend(profile("x")));
});

test("Infinity asks for all of them", async () => {
  const all = Number.POSITIVE_INFINITY;
  const ratings = await loadRatings(randomRows(400, 30, 20));
  for (const method of ["blend", "user-knn", "item-knn"]) {
    for (const more of [{}, { neighborhood: "per-item" }, { similarity: "genetic" }]) {
      const model = await Recommender.fit(ratings, { method, k: all, ...more });
      assert.equal(model.recommend([{ item: 1 }], { count: all }).length, 19);
      assert.deepEqual(await model.neighborGraph(), await model.neighborGraph({ k: 30 }));
    }
  }
  const ndcg = async (n) =>
    (await evaluate(ratings, { methods: [{ k: n }], count: n })).results[0].ndcg;
  assert.equal(await ndcg(all), await ndcg(30));
});

test("150,000 users need no matrix of all pairs", async () => {
  const many = randomRows(300_000, 1, 20_000).map((row, n) => ({ ...row, user: n >> 1 }));
  const model = await fit(many);
  assert.equal(model.recommend(0)[0].source, "neighbors");
  // One bit for each pair of users would be 2.8 GB, and a byte for each pair of items 400 MB.
  assert.ok((await engineInfo()).memoryBytes < 200e6);
});
