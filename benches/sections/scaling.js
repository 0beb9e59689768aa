// What ten times the ratings cost.
import { callsInNode } from "../calls-table.js";
import { generatedCsv } from "../generated.js";
import { megabytes, ms, ratio, table } from "../harness.js";

const measure = async (users) =>
  callsInNode(await generatedCsv({ users, items: 4000, ratings: 100 * users }), {
    only: ["read", "fit", "recommend"],
  });
const [small, large] = [await measure(5000), await measure(50_000)];

const row = (cost, format, of) => ({
  cost,
  "500,000 ratings": format(of(small)),
  "5,000,000 ratings": format(of(large)),
  ratio: ratio(of(large) / of(small)),
});
table("Generated ratings of 4,000 items, 100 a user, in Node", [
  row("reading a CSV file", ms, (calls) => calls.read.ms),
  row("fitting `blend`", ms, (calls) => calls.fit.ms),
  row("one top ten", ms, (calls) => calls.recommend.ms),
  row("peak wasm memory", megabytes, (calls) => calls.recommend.bytes),
]);
