// How good a published model's picks are at each epsilon, how large it is and how fast it answers.
// A private figure is the mean of several files, and moves a little from run to run.
import { loadRatings, Recommender } from "ejnr";
import * as measures from "../../tests/support/measures.js";
import { FILES, readRows, visitors } from "../../tests/support/splits.js";
import * as timed from "../../tests/support/timed-splits.js";
import { available, megabytes, ms, table, time } from "../harness.js";

const { geometricMean, mean, ndcg, ndcgOfCases, PEERS, showing, TIMED_PEERS } = measures;
const DAY = "2011-11-10";
const GIVEN = [3, 5, 10, 20];
const EPSILONS = [1, 4, 8, Infinity];
const RELEASES = 5;

const fit = async (rows, catalog) => Recommender.fit(await loadRatings(rows, { catalog }));
const fixed = (figure) => figure?.toFixed(3) ?? "refused";
const over = (ours, theirs) => ours?.map((figure, at) => figure / theirs[at]);

/** The mean of each of `measure`'s figures over new files, or nothing if any is refused. */
async function released(model, epsilon, measure, releases = RELEASES) {
  const figures = [];
  for (let left = epsilon === Infinity ? 1 : releases; left > 0; left--) {
    try {
      const published = await Recommender.load(model.publish({ epsilon }));
      figures.push(measure(published));
      published.dispose();
    } catch (error) {
      if (error.code === "no-ratings") return undefined;
      throw error;
    }
  }
  return figures[0].map((_, at) => mean(figures.map((each) => each[at])));
}

/** The largest share of the products that have one same product in their top five. */
function hub(model, catalog, list) {
  const times = new Map();
  for (const item of catalog.flatMap(({ id }) => list(model, id))) {
    times.set(item, (times.get(item) ?? 0) + 1);
  }
  return Math.max(...times.values()) / catalog.length;
}
const picks = (model, item) => model.recommend([{ item }], { count: 5 }).map((it) => it.item);
const similar = (model, item) => model.similarItems(item, { count: 5 }).map((it) => it.id);

async function visitorCells() {
  const [rows, exact] = [[], []];
  for (const dataset of available(Object.keys(FILES))) {
    const { train, profiles } = visitors(readRows(dataset), 1);
    const measure = (model) => GIVEN.map((given) => ndcg(model, showing(profiles, given)));
    const model = await fit(train);
    const popular = mean(GIVEN.map((given) => PEERS[dataset][`ndcg-given-${given}`].popular));
    const [row, blend] = [{ dataset, popularity: fixed(popular) }, measure(model)];
    const cell = (figures) =>
      figures ? `${fixed(mean(figures))} (${(mean(figures) / popular).toFixed(2)}x)` : "refused";
    for (const epsilon of EPSILONS) {
      const figures = await released(model, epsilon, measure);
      row[`epsilon ${epsilon}`] = cell(figures);
      if (epsilon === Infinity) exact.push(...over(figures, blend));
    }
    rows.push({ ...row, blend: cell(blend) });
    model.dispose();
  }
  table("Visitors' nDCG@10 with no catalog, as the mean over 3, 5, 10 and 20 ratings shown", rows);
  console.log(`\nExact over blend, in ${exact.length} cells: ${fixed(geometricMean(exact))}.`);
}

async function shopCases() {
  const { train, catalog, cases } = timed.shop(DAY);
  const [model, names] = [await fit(train, catalog), Object.keys(cases)];
  const four = (it) =>
    names.map((name) => ndcgOfCases(it, cases[name], { repeats: name === "with-repeats" }));
  const peers = names.map((name) => Math.max(...Object.values(TIMED_PEERS.shop[DAY][name])));
  const blend = four(model);
  const row = (label, figures) => ({
    model: label,
    ...Object.fromEntries(names.map((name, at) => [name, fixed(figures[at])])),
    "over the best peer": fixed(geometricMean(over(figures.slice(0, 4), peers))),
    "over blend": fixed(geometricMean(over(figures.slice(0, 4), blend))),
    "hub of picks": figures[4]?.toFixed(3) ?? "",
    "hub of similar": figures[5]?.toFixed(3) ?? "",
  });
  const rows = [row("best peer", peers)];
  for (const epsilon of EPSILONS) {
    const measure = (it) => [...four(it), hub(it, catalog, picks), hub(it, catalog, similar)];
    rows.push(row(`epsilon ${epsilon}`, await released(model, epsilon, measure)));
  }
  table(`nDCG@10 on Online Retail from ${DAY}, with its catalog`, [...rows, row("blend", blend)]);
  return { model, profiles: cases["basket-3"].map(({ profile }) => profile) };
}

async function nextItems() {
  const rows = [];
  for (const dataset of available(Object.keys(timed.SEQUENCES))) {
    const { train, cases } = timed.nextItem(dataset);
    const model = await fit(train, timed.catalogFile(dataset));
    const row = { dataset, ...TIMED_PEERS["next-item"][dataset] };
    for (const epsilon of [8, Infinity]) {
      const [figure] = await released(model, epsilon, (it) => [ndcgOfCases(it, cases)], 2);
      row[`epsilon ${epsilon}`] = figure.toFixed(4);
    }
    rows.push(row);
    model.dispose();
  }
  table("nDCG@10 of the next item, with each dataset's catalog", rows);
}

async function costs(name, { model, profiles }) {
  const rows = [];
  for (const epsilon of [8, Infinity]) {
    const bytes = model.publish({ epsilon });
    const published = await Recommender.load(bytes);
    const lists = await time(() => profiles.map((profile) => published.recommend(profile)));
    const { items, links } = published.published;
    const publish = ms(await time(() => model.publish({ epsilon })));
    const topTen = ms(lists / profiles.length);
    rows.push({ epsilon, items, links, size: megabytes(bytes.length), publish, "top ten": topTen });
  }
  table(`${name}: the file, uncompressed, and its times`, rows);
}

await visitorCells();
if (available([timed.ORDERS]).length > 0) await costs("Online Retail", await shopCases());
for (const dataset of available(["ml-1m"])) {
  const rows = readRows(dataset);
  const profiles = visitors(rows, 1).profiles.map((profile) => profile.slice(0, 20));
  await costs("ML-1M", { model: await fit(rows), profiles });
}
await nextItems();
