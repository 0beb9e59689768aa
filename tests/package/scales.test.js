// What the numbers are taken to mean: scales, strays, counts and returns.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadRatings, Recommender } from "ejnr";
import { dataPath, needs } from "../support/data.js";
import { assertFields, file, read, refuses, spelled } from "../support/files.js";
import { assertClose, fit, itemsOf, profile } from "../support/models.js";
import { groupBy, random } from "../support/rows.js";

/** A file with each value so many times, in turn, each by another user. */
function tally(...counts) {
  const values = counts.flatMap(([value, times]) => Array(times).fill(value));
  const lines = values.map((value, at) => `u${at},i${at % 7},${value}\n`);
  return file(`user,item,rating\n${lines.join("")}`);
}
const evenly = (values, times) => values.map((value) => [value, times]);
const upTo = (top) => Array.from({ length: top }, (_, at) => at + 1);

/** Where 1 to 5 stars fall on other scales. On each, 4 and 5 stars are the sensible likes. */
const SCALES = {
  "1 to 3": [1, 2, 2, 3, 3],
  "0 to 3": [0, 1, 1, 2, 3],
  "0 to 4": [0, 1, 2, 3, 4],
  "1 to 6": [1, 2, 4, 5, 6],
  "1 to 7": [1, 3, 4, 6, 7],
  "0 to 20": [0, 5, 10, 15, 20],
  percentages: [20, 40, 60, 80, 100],
  "low percentages": [5, 10, 20, 40, 60],
  "high percentages": [80, 85, 88, 92, 97],
};

test("the top of a scale is liked, and its bottom is not", async () => {
  for (const values of [...Object.values(SCALES), [1, 2], [0.1, 0.3], [-3, -1]]) {
    for (const times of [1, 100]) {
      const { kind, likeAbove } = (await loadRatings(tally(...evenly(values, times)))).summary;
      assert.equal(kind, "ratings");
      assert.ok(values[0] <= likeAbove && likeAbove < values.at(-1), `${values}: ${likeAbove}`);
    }
  }
  const model = await fit("a:x=3 a:y=3 b:x=3 b:y=3 b:z=1 c:x=3 c:w=1");
  assert.equal(model.recommend(profile("x=3"))[0].item, "y");
});

test(
  "ML-100K picks as well on any scale as with a sensible threshold",
  needs("ml-100k"),
  async (t) => {
    const { users, items, offsets, indices, values } = (
      await loadRatings(dataPath("ml-100k/u.data"))
    ).toArrays();
    const next = random(1);
    const all = users.flatMap((user, at) =>
      Array.from(indices.subarray(offsets[at], offsets[at + 1]), (item, place) => ({
        user,
        item: items[item],
        stars: values[offsets[at] + place],
        isHidden: at % 4 === 0 && next() < 0.2,
      })),
    );
    const wanted = groupBy(
      all.filter(({ isHidden, stars }) => isHidden && stars > 3),
      ({ user }) => user,
    );
    const gain = (hits) =>
      hits.slice(0, 10).reduce((sum, hit, at) => sum + hit / Math.log2(at + 2), 0);
    const ndcg = (model) => {
      const each = [...wanted].map(([user, liked]) => {
        const hits = itemsOf(model.recommend(user)).map((id) => itemsOf(liked).includes(id));
        return gain(hits) / gain(liked.map(() => 1));
      });
      model.dispose();
      return each.reduce((a, b) => a + b) / each.length;
    };
    for (const [name, scale] of Object.entries(SCALES)) {
      const shown = all.filter(({ isHidden }) => !isHidden);
      const lines = shown.map(({ user, item, stars }) => `${user},${item},${scale[stars - 1]}`);
      const ratings = await loadRatings(file(lines.join("\n")));
      const ours = ndcg(await Recommender.fit(ratings));
      const sensible = ndcg(await Recommender.fit(ratings, { likeAbove: scale[2] }));
      t.diagnostic(`${name}: ${ours.toFixed(3)} against ${sensible.toFixed(3)}`);
      assert.ok(sensible > 0.2 && ours >= 0.95 * sensible, `${name}: ${ours} against ${sensible}`);
    }
  },
);

test("a stray rating is refused with its line, and each remedy works", async () => {
  for (const stray of [6, 10, 99, 1000, -1]) {
    const source = tally(...evenly(upTo(5), 8000), [stray, 1], ...evenly(upTo(5), 8000));
    await assert.rejects(loadRatings(source), {
      code: "invalid-rating",
      message: /^data.csv: line 40002: /,
      file: "data.csv",
      line: 40_002,
      value: String(stray),
      options: ["unrated", "scale"],
    });
    const { summary } = await loadRatings(source, { unrated: stray, missing: "skip" });
    assertFields(summary, { scale: [1, 5], likeAbove: 3, ratings: 80_000, leftOut: 1 });
  }
  const stated = await loadRatings(tally(...evenly(upTo(5), 99), [6, 1]), { scale: [1, 6] });
  assert.deepEqual(stated.summary.scale, [1, 6]);
  const rows = Array.from({ length: 500 }, (_, at) => ({
    user: at,
    item: 1,
    rating: 1 + (at % 5),
  }));
  await refuses(
    loadRatings(rows.with(7, { ...rows[7], rating: 44 })),
    "invalid-rating",
    /^rows\[7\]/,
  );
});

test("a rare end of the scale is no stray", async () => {
  const scaleOf = async (...counts) => (await loadRatings(tally(...counts))).summary.scale;
  assert.deepEqual(await scaleOf(...evenly(upTo(4), 99), [5, 1]), [1, 5]);
  assert.deepEqual(await scaleOf(...evenly(upTo(5), 99), [0.5, 1]), [0.5, 5]);
  assert.deepEqual(await scaleOf(...evenly([-1, 0, 1], 99)), [-1, 1]);
  assert.deepEqual(await scaleOf(...evenly([0, ...upTo(10)], 99)), [0, 10]);
});

test("a mark for “not rated” is never a dislike", async () => {
  for (const mark of [0, -1]) {
    const source = tally([mark, 620], ...evenly(upTo(10), 38));
    await refuses(loadRatings(source), "invalid-rating", /line 2: .* may mean "not rated"/);
    const ratings = await loadRatings(source, { unrated: mark });
    assertFields(ratings.summary, { scale: [1, 10], likeAbove: 6, ratings: 1000 });
    assert.ok(ratings.ratingsOf("u0")[0].rating > 6);
  }
});

test("a scale that was taken from a few ratings takes higher ones, and follows at a refresh", async () => {
  for (const isReloaded of [false, true]) {
    let model = await fit("a:x=1");
    if (isReloaded) model = await Recommender.load(model.save());
    for (const [user, item] of ["ay", "by", "bz"]) model.rate(user, item, 5);
    model.rate("b", "w", 1);
    assert.throws(() => model.rate("a", "y", 6), { code: "invalid-rating" });
    await model.refresh();
    const fresh = await fit("a:x=1 a:y=5 b:y=5 b:z=5 b:w=1");
    assert.deepEqual(model.recommend("a"), fresh.recommend("a"));
    assert.equal((await Recommender.load(model.save())).settings.likeAbove, 3);
  }
  assert.equal((await fit("a:x=1 a:y=3")).recommend(profile("x=5")).length, 1);
  const stated = await Recommender.fit(await loadRatings(file("a,x,1"), { scale: [1, 3] }));
  assert.throws(() => stated.rate("a", "y", 5), { code: "invalid-rating" });
});

test("counts add up, and returns net against them", async () => {
  assert.equal(await read("user,item,plays\na,x,50\na,x,1\n"), "a:x=51");
  const lines = "ben,tea,10\nben,tea,-1\nann,wig,2\nann,wig,-2\ncy,tea,-3\ncy,pot,0\n";
  const ratings = await loadRatings(file(`user,item,quantity\n${lines}`));
  assert.equal(spelled(ratings), "ben:tea=9");
  assertFields(ratings.summary, { kind: "counts", scale: [0, 9], rows: 6, returns: 3, leftOut: 1 });
  assertFields(ratings.toArrays(), { users: ["ben"], items: ["tea"] });
  assert.equal(await read("user,item,weight\na,x,0.1\na,x,0.2\na,x,-0.3\na,y,1\n"), "a:y=1");
  await refuses(read("user,item,qty\na,x,1\na,x,-1\n"), "no-ratings", /was returned/);
});

test("quantities are counts under any of their names", async () => {
  const kindOf = async (source, options) => {
    const ratings = await loadRatings(source, options);
    return [ratings.summary.kind, spelled(ratings)];
  };
  const expected = ["counts", "a:x=3"];
  for (const name of ["count", "quantity", "units", "Quantity Ordered"]) {
    assert.deepEqual(await kindOf(file(`user,item,${name}\na,x,1\na,x,2\n`)), expected);
    assert.deepEqual(
      await kindOf([1, 2].map((n) => ({ user: "a", item: "x", [name]: n }))),
      expected,
    );
  }
  const unknown = file("user,item,Menge\na,x,1\na,x,2\n");
  await refuses(loadRatings(unknown), "invalid-file", /as columns.count if it is a quantity/);
  assert.deepEqual(await kindOf(unknown, { columns: { count: "Menge" } }), expected);
  assert.deepEqual(await kindOf(file("a,x,1\na,x,2\n"), { columns: { count: 2 } }), expected);
  const plays = tally([1, 300], [2, 120], [3, 60], [5, 20], [9, 9], [14, 3], [60, 1]);
  assert.equal((await loadRatings(plays)).summary.kind, "counts");
});

test("prices are not ratings", async () => {
  for (const name of ["rate", "value"]) {
    assert.equal(await read(`customer_id,sku,quantity,${name}\na,x,2,4.50\n`), "a:x=2");
    await refuses(read(`customer_id,sku,${name}\na,x,19.99\n`), "invalid-file", /may hold prices/);
  }
});

test("rows follow `missing` and `columns`, and no verdict passes for a like", async () => {
  const load = async (rows, options) => spelled(await loadRatings(rows, options));
  const rows = [5, 1, null].map((rating, item) => ({ user: "a", item, rating }));
  await refuses(load(rows), "invalid-rating", /^rows\[2\]: null is no rating/);
  await refuses(load(rows, { missing: "error" }), "invalid-rating", /^rows\[2\]/);
  assert.equal(await load(rows, { missing: "skip" }), "a:0=5 a:1=1");
  assert.equal(await load(rows, { missing: "like" }), "a:0=5 a:1=1 a:2=4");

  const having = (name) => [1, 0].map((value, item) => ({ user: "a", item, [name]: value }));
  await refuses(load(having("liked")), "invalid-argument", /"liked"/);
  assert.equal(await load(having("liked"), { columns: { rating: "liked" } }), "a:0=1 a:1=0");
  assert.equal(await load(having("liked"), { columns: { rating: false } }), "a:0=1 a:1=1");
  assert.equal(await load(having("quantity")), "a:0=1");
  assert.equal(
    await load([{ wer: "a", was: "x" }], { columns: { user: "wer", item: "was" } }),
    "a:x=1",
  );
  await refuses(
    load([{ wer: "a", item: "x" }]),
    "invalid-argument",
    /no row has a user or an order/,
  );

  const late = Array.from({ length: 5000 }, (_, item) => ({ user: "a", item }));
  await refuses(load([...late, { user: "b", item: 1, stars: 1 }]), "invalid-argument", /"stars"/);
  const rated = await loadRatings([...late, { user: "b", item: 1, rating: 2 }]);
  assert.deepEqual(rated.ratingsOf("b"), [{ item: "1", rating: 2 }]);
});

const BARE = "a:x a:y a:z b:x b:y c:x c:w d:v d:y e:x";

test("on bare events the cosine is the binary one, and measures of ratings are refused", async () => {
  for (const kernel of ["auto", "sparse"]) {
    const model = await fit(BARE, { method: "user-knn", similarity: "cosine", kernel });
    assertClose(model.similarity("a", "b"), 2 / Math.sqrt(6), 1e-6);
    assertClose(model.itemSimilarity("x", "z"), 1 / Math.sqrt(4), 1e-6);
    assert.deepEqual(
      model.similarUsers("c").map(({ id }) => id),
      ["e", "b", "a"],
    );
  }
  const refused =
    "msd adjusted-cosine centered-cosine pearson constrained-pearson spearman genetic";
  for (const similarity of refused.split(" ")) {
    await refuses(fit(BARE, { similarity }), "invalid-option", /the data has none/);
  }
  for (const similarity of "ejnr jnr jaccard jmsd cjmsd singularities pip nhsm".split(" ")) {
    const model = await fit(BARE, { similarity });
    const values = ["ab", "ac", "bc", "ad", "da"].map((pair) => model.similarity(...pair));
    assert.ok(new Set(values).size > 1, similarity);
  }
});

test("a Set is a list of ids, and any huge count means all", async () => {
  const model = await fit(BARE);
  assert.deepEqual(itemsOf(model.recommend("b", { include: new Set(["w"]) })), ["w"]);
  assert.equal(model.recommend("b", { count: Number.MAX_SAFE_INTEGER }).length, 3);
});

test("bare events have no predicted stars, and counts have an expected count", async () => {
  const fitted = await fit(BARE);
  for (const model of [fitted, await Recommender.load(fitted.save())]) {
    const [pick] = model.recommend("b");
    const [joint] = model.recommendForGroup(["b", "c"]);
    const explained = model.explain("b", pick.item);
    for (const each of [pick, joint, ...joint.members, explained, model.predict("b", "z")]) {
      assert.ok(each.source && !("rating" in each) && !("reliability" in each));
    }
    assert.deepEqual([explained.score, explained.ratingParts], [pick.score, []]);
  }
  const counts = await loadRatings(file("user,item,quantity\na,x,6\nb,x,6\nb,y,6\n"));
  assert.equal((await Recommender.fit(counts)).predict("a", "y").rating, 6);
});
