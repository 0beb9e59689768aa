// The longest that each call holds the main thread, at ten million generated ratings with times.
import { generatedCsv, SHAPES } from "../generated.js";
import { inChromium, ms, table } from "../harness.js";
import { timeStalls } from "../stalls.js";

const path = await generatedCsv(SHAPES["ML-10M"]);
const node = await timeStalls(path);
const chromium = await inChromium({ "ratings.csv": path }, async () =>
  (await import("/benches/stalls.js")).timeStalls("/data/ratings.csv"),
);
table(
  "The longest wait during each call, on generated ratings of ML-10M's shape",
  Object.keys(node).map((call) => ({ call, Node: ms(node[call]), Chromium: ms(chromium[call]) })),
);
