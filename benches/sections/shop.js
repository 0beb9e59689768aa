// How well the default method fills a real shop's baskets and knows its returning customers, beside
// the peers, whose figures are on file. `shop.js DAY` cuts on another day: tune up to July 2011 only.
import { loadRatings, Recommender } from "ejnr";
import { geometricMean, mean, ndcgOfCases, TIMED_PEERS } from "../../tests/support/measures.js";
import { hash } from "../../tests/support/splits.js";
import { ORDERS, shop } from "../../tests/support/timed-splits.js";
import { available, table } from "../harness.js";

const DAY = process.argv[2] ?? "2011-11-10";
const fit = async (rows, catalog) => Recommender.fit(await loadRatings(rows, { catalog }));

async function fourCases({ train, catalog, cases }) {
  const model = await fit(train, catalog);
  const results = Object.entries(cases).map(([name, each]) => {
    const peers = TIMED_PEERS.shop[DAY]?.[name] ?? { "peers not on file": Number.NaN };
    const blend = ndcgOfCases(model, each, { repeats: name === "with-repeats" });
    return { name, peers, blend, ratio: blend / Math.max(...Object.values(peers)) };
  });
  table(
    `nDCG@10 on Online Retail, over the fourteen days from ${DAY}`,
    results.map(({ name, peers, blend, ratio }) => ({
      case: name,
      ...peers,
      blend: blend.toFixed(4),
      "blend / best peer": ratio.toFixed(3),
    })),
  );
  console.log(`\nGeometric mean ${geometricMean(results.map((it) => it.ratio)).toFixed(3)}.`);
  return model;
}

/** Where the products that were wanted, but had never been sold, stand in the whole list. */
async function newProducts({ train, catalog, cases }, informed) {
  const hidden = new Set(catalog.map(({ id }) => id).filter((id) => hash(id) % 10 === 0));
  const sold = train.filter(({ item }) => !hidden.has(item));
  const baskets = cases["basket-3"]
    .map(({ profile, wanted }) => ({ profile, wanted: wanted.filter((id) => hidden.has(id)) }))
    .filter(({ wanted }) => wanted.length > 0);
  const models = { "never sold": await fit(sold, catalog), "with their sales": informed };
  const percent = (values) => `${(100 * mean(values)).toFixed(1)}%`;
  table(
    `A tenth of the products (${hidden.size} of ${catalog.length}), for baskets of three that went on to hold one`,
    Object.entries(models).map(([products, model]) => {
      const places = baskets.flatMap(({ profile, wanted }) => {
        const list = model.recommend(profile, { count: 100 }).map((pick) => pick.item);
        return wanted.map((item) => list.indexOf(item) + 1 || Infinity);
      });
      return {
        products,
        "in the top 10": percent(places.map((place) => place <= 10)),
        "in the top 100": percent(places.map((place) => place <= 100)),
        "nDCG@10 among that tenth": ndcgOfCases(model, baskets, { include: [...hidden] }).toFixed(
          4,
        ),
      };
    }),
  );
  console.log(
    `\nBy chance: ${percent([10 / catalog.length])} and ${percent([100 / catalog.length])}.`,
  );
}

if (available([ORDERS]).length > 0) {
  const split = shop(DAY);
  await newProducts(split, await fourCases(split));
}
