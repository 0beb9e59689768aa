// The headline: every ML-1M user's 300 nearest neighbors.
import { loadRatings } from "ejnr";
import { timeGraphs } from "../graph.js";
import { timePeers } from "../graph-shapes.js";
import { available, inChromium, ms, ratio, table, zipOf } from "../harness.js";

const WORK = { of: "users", k: 300 };
const VARIANTS = {
  "`auto`": { kernel: "auto" },
  "`columns`": { kernel: "columns" },
  "`auto`, scalar build": { kernel: "auto", build: "scalar" },
  "`simd`": { kernel: "simd" },
  "`bitset`": { kernel: "bitset" },
  "baseline: `bitset`, scalar build, threshold 0": {
    kernel: "bitset",
    build: "scalar",
    densityThreshold: 0,
  },
  "`sparse`": { kernel: "sparse" },
};

for (const dataset of available(["ml-1m"])) {
  const zip = await zipOf(dataset);
  const variants = Object.values(VARIANTS);
  const [{ similaripy, simsimd } = {}] = await timePeers(await loadRatings(zip), [WORK]);
  const node = await timeGraphs(zip, WORK, variants);
  const chromium = await inChromium(
    { "ml-1m.zip": zip },
    async (...args) => (await import("/benches/graph.js")).timeGraphs("/data/ml-1m.zip", ...args),
    WORK,
    // Once is enough for the half minute that it takes.
    variants.filter(({ kernel }) => kernel !== "sparse"),
  );

  const row = (kernel, inNode, inPage) => ({
    kernel,
    Node: ms(inNode),
    "/ auto in Node": ratio(inNode / node[0]),
    Chromium: ms(inPage),
    "/ auto in Chromium": ratio(inPage / chromium[0]),
  });
  table("Fitting `user-knn` and finding every ML-1M user's top 300, on one thread", [
    ...Object.keys(VARIANTS).map((name, n) => row(name, node[n], chromium[n])),
    row("similaripy, Jaccard (native, timed once for both columns)", similaripy, similaripy),
    row("SimSIMD and NumPy's top K, Jaccard (likewise)", simsimd, simsimd),
  ]);
}
