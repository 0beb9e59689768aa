// How well the default method foretells the next item of a history, beside a trained SASRec, whose
// figures are on file. `next-item.js tuning` ranks the last item but one: tune on that only.
import { loadRatings, Recommender } from "ejnr";
import { geometricMean, ndcgOfCases, TIMED_PEERS } from "../../tests/support/measures.js";
import { catalogFile, nextItem, SEQUENCES } from "../../tests/support/timed-splits.js";
import { available, ms, table, time } from "../harness.js";

const tuning = process.argv[2] === "tuning";
const results = [];
for (const dataset of available(Object.keys(SEQUENCES))) {
  const { train, cases } = nextItem(dataset, { tuning });
  const result = { dataset, ...TIMED_PEERS["next-item"][dataset] };
  for (const [name, catalog] of [["bare"], ["whole", catalogFile(dataset)]]) {
    const ratings = await loadRatings(train, { catalog });
    const model = await Recommender.fit(ratings);
    result[name] = ndcgOfCases(model, cases);
    if (catalog) result.fit = await time(async () => (await Recommender.fit(ratings)).dispose());
    for (const each of [model, ratings]) each.dispose();
  }
  results.push(result);
}

table(
  `nDCG@10 of the next item, over the whole catalog${tuning ? " (tuning split; the peers' is the test split)" : ""}`,
  results.map(({ dataset, popular, sasrec, bare, whole, fit }) => ({
    dataset,
    popular: popular.toFixed(4),
    SASRec: sasrec.toFixed(4),
    "blend, no catalog": bare.toFixed(4),
    blend: whole.toFixed(4),
    "blend / SASRec": (whole / sasrec).toFixed(3),
    fit: ms(fit),
  })),
);
const overall = (name) => geometricMean(results.map((it) => it[name] / it.sasrec)).toFixed(3);
console.log(`\nGeometric mean ${overall("whole")}, and ${overall("bare")} with no catalog.`);
