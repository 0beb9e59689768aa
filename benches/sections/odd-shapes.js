// What ten times the size costs the default method, in shapes where every pair of items is linked.
import { generateRatings, loadRatings, Recommender } from "ejnr";
import { ms, ratio, table, time } from "../harness.js";

/** Generated ratings, and one more user who has every item. */
async function withCrawler(items) {
  const usual = await generateRatings({ users: items / 2, items, ratings: 10 * items });
  const rows = usual
    .users()
    .flatMap(({ id }) => usual.ratingsOf(id).map((entry) => ({ user: id, ...entry })));
  const crawled = usual.items().map(({ id }) => ({ user: "crawler", item: id, rating: 4 }));
  return loadRatings(rows.concat(crawled));
}

const rows = [];
for (const [shape, items, make] of [
  ["100 users", 50_000, (items) => generateRatings({ users: 100, items, ratings: 2 * items })],
  ["one user has everything", 10_000, withCrawler],
]) {
  const fit = async (size) => {
    const ratings = await make(size);
    return time(async () => (await Recommender.fit(ratings)).dispose(), { budget: 2000 });
  };
  const [small, large] = [await fit(items), await fit(10 * items)];
  rows.push({
    shape,
    items,
    fit: ms(small),
    "ten times the size": ms(large),
    ratio: ratio(large / small),
  });
}
table("Fitting `blend` on generated ratings, in Node", rows);
