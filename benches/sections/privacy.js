// Audits publish(): three attacks, on private files and on exact ones, where they must succeed.
import { generateRatings, loadRatings, Recommender } from "ejnr";
import { membershipAccuracy, recovered } from "../../tests/support/audit.js";
import { mean } from "../../tests/support/measures.js";
import { byUser, hash, readRows } from "../../tests/support/splits.js";
import { ORDERS, shop } from "../../tests/support/timed-splits.js";
import { available, table } from "../harness.js";

const VICTIMS = 24;
/** The best accuracy that the noise allows: Φ(1 / 2σ) + delta, with σ from accounting.py. */
const BOUNDS = new Map([
  [1, 0.5415],
  [4, 0.6468],
  [8, 0.7574],
  [Infinity, 1],
]);

const fit = (ratings) => Recommender.fit(ratings, { method: "popular" });
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** Compares a file without each victim with one that has them, and with another that has not. */
async function differencing(caption, ratings, victims) {
  const others = await fit(ratings.without(victims.map(({ user }) => user)));
  const rows = [];
  for (const epsilon of [8, Infinity]) {
    const publish = () => others.publish({ epsilon });
    const [found, chance] = [[], []];
    const exact = epsilon === Infinity ? publish() : undefined;
    for (const { user, entries } of victims) {
      const [before, secret] = [exact ?? publish(), entries.map(({ item }) => item)];
      chance.push(recovered(before, exact ?? publish(), secret));
      for (const { item, rating } of entries) others.rate(user, item, rating);
      found.push(recovered(before, publish(), secret));
      for (const { item } of entries) others.unrate(user, item);
    }
    rows.push({
      epsilon,
      "items recovered": percent(mean(found)),
      "by chance": percent(mean(chance)),
      "recovered whole": `${found.filter((share) => share === 1).length} of ${found.length}`,
    });
  }
  table(caption, rows);
}

const someOf = (people) =>
  Array.from(people, ([user, rows]) => ({
    user,
    entries: [...new Map(rows.map((row) => [row.item, row])).values()],
  }))
    .sort((a, b) => hash(a.user) - hash(b.user))
    .slice(0, VICTIMS);

if (available([ORDERS]).length > 0) {
  const { train, catalog } = shop("2011-11-10");
  const isNew = ([, rows]) => rows.length <= 20 && new Set(rows.map((it) => it.order)).size === 1;
  await differencing(
    "A customer's one basket on Online Retail, from the files before and after it",
    await loadRatings(train, { catalog }),
    someOf([...byUser(train)].filter(isNew)),
  );
}

for (const dataset of available(["ml-100k"])) {
  const rows = readRows(dataset);
  await differencing(
    "A removed user's films on ML-100K, from the files before and after",
    await loadRatings(rows),
    someOf(byUser(rows)),
  );
}

const crowd = await generateRatings({ users: 400, items: 30, ratings: 2400 });
const [without, withThem] = [await fit(crowd), await fit(crowd)];
const [{ item }] = without.recommend([]);
withThem.rate("target", item, 5);
table(
  "Telling whether one known person is among 400 generated ones, in 4,000 files (chance is 50%)",
  Array.from(BOUNDS, ([epsilon, bound]) => {
    const publish = (isIn) => (isIn ? withThem : without).publish({ epsilon });
    const right = membershipAccuracy(publish, item, 2000);
    // Four standard errors.
    if (right > bound + 0.032) process.exitCode = 1;
    return { epsilon, right: percent(right), "no attack can pass": percent(bound) };
  }),
);
