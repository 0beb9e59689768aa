import { loadRatings } from "ejnr";
import { timeGraphs } from "./graph.js";
import { ms, pairsFile, peer, ratio, table, zipOf } from "./harness.js";

const KERNELS = ["auto", "columns", "simd", "bitset", "sparse"];
/** `sparse` walks all the ratings once for each row; past this many steps it takes minutes. */
const SPARSE_STEPS = 1e9;

/** The peers' times for each `{ of, k }`, or nothing if they cannot be installed. */
export async function timePeers(ratings, cases) {
  return (await peer("graph", { pairs: pairsFile(ratings), cases })) ?? [];
}

async function rowsFor(dataset, axes) {
  const zip = await zipOf(dataset);
  const ratings = await loadRatings(zip);
  const cases = axes.flatMap((of) => [300, 30].map((k) => ({ of, k })));
  const peers = await timePeers(ratings, cases);

  const rows = [];
  for (const [n, { of, k }] of cases.entries()) {
    const steps = ratings.summary[of] * ratings.summary.ratings;
    const kernels = KERNELS.filter((kernel) => kernel !== "sparse" || steps < SPARSE_STEPS);
    const times = await timeGraphs(
      zip,
      { of, k },
      kernels.map((kernel) => ({ kernel })),
    );
    const [auto, ...others] = times;
    const { similaripy, simsimd, sampled } = peers[n] ?? {};
    rows.push({
      ...{ dataset, of, K: k },
      ...Object.fromEntries(KERNELS.map((kernel, n) => [kernel, ms(times[n])])),
      similaripy: ms(similaripy),
      SimSIMD: ms(simsimd),
      "faster peer / auto": sampled
        ? `${ratio(Math.min(similaripy, simsimd) / auto)} (peers sampled)`
        : ratio(Math.min(similaripy, simsimd) / auto),
      "auto / best kernel": ratio(auto / Math.min(...others)),
    });
  }
  ratings.dispose();
  return rows;
}

/** Prints every kernel beside the peers, for each `[dataset, axes]`. */
export async function printShapes(shapes) {
  const rows = [];
  for (const [dataset, axes] of shapes) rows.push(...(await rowsFor(dataset, axes)));
  table("Fitting `user-knn` and finding every row's top K, in Node on one thread", rows);
}
