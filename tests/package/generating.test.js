import assert from "node:assert/strict";
import { test } from "node:test";
import { generateRatings, Recommender } from "ejnr";
import { assertFields, refuses } from "../support/files.js";

test("generated ratings have the asked counts and scale, from sparsest to full", async () => {
  for (const [users, items, ratings, scale] of [
    [1, 1, 1, [1, 5]],
    [3000, 200, 3000, [0.5, 4]],
    [5, 900, 1000, [1, 10]],
    [300, 100, 17_000, [-10, 10]],
    [40, 30, 1200, [0, 1]],
  ]) {
    const { summary } = await generateRatings({ users, items, ratings, scale });
    assertFields(summary, { users, items, ratings, scale, duplicates: 0 });
  }
  await refuses(generateRatings({ users: 2, items: 2, ratings: 5 }), "invalid-option", /2 to 4/);
  await refuses(generateRatings({ users: 1e6, ratings: 6e7 }), "limit-exceeded", /50000000/);
});

test("generated ratings are seeded, labelled and long-tailed", async () => {
  const [ratings, again, other] = await Promise.all(
    [1, 1, 2].map((seed) => generateRatings({ seed })),
  );
  assert.deepEqual(ratings.toArrays(), again.toArrays());
  assert.notDeepEqual(ratings.toArrays().values, other.toArrays().values);
  assert.ok(ratings.catalog().every(({ title }) => title.startsWith("Generated ")));
  for (const side of [ratings.users(), ratings.items()]) {
    const counts = side.map((each) => each.ratings).sort((a, b) => b - a);
    const busiestFifth = counts.slice(0, 200).reduce((sum, count) => sum + count);
    assert.ok(busiestFifth > 0.5 * ratings.summary.ratings);
  }
});

test("generated users have tastes, which neighbors can learn", async () => {
  const ratings = await generateRatings({ users: 2000, items: 300, ratings: 80_000 });
  const visitors = ratings
    .users()
    .filter((user) => user.ratings >= 20)
    .slice(0, 200)
    .map(({ id }) => id);
  const others = ratings.without(visitors);
  const hits = async (method) => {
    const model = await Recommender.fit(others, { method });
    return visitors.flatMap((id) => {
      const own = ratings.ratingsOf(id);
      const liked = own.filter(({ rating }) => rating > 3).map(({ item }) => item);
      const picks = model.recommend(own.filter((_, at) => at % 2 === 0));
      return picks.filter(({ item }) => liked.includes(item));
    }).length;
  };
  const [personal, popular] = [await hits("blend"), await hits("popular")];
  assert.ok(personal > 1.5 * popular, `${personal} hits against ${popular}`);
});
