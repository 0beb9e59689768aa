// How the app times things, on clocks that the tests control.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importFromApp } from "../support/app-modules.js";

const { conduct, timings } = await importFromApp("views/paper/conduct.ts");
const { tiedForBest } = await importFromApp("lib/timing.ts");
const { Time } = await importFromApp("ui/Time.tsx");

/** Times trials whose searches take these many milliseconds, and returns the calls that it made. */
async function timeTrials(t, costs, runs) {
  let now = 0;
  t.mock.method(performance, "now", () => now);
  const calls = [];
  const evaluate = async (_, { methods }) => {
    const [{ label }] = methods;
    calls.push(`${label} ×${methods.length}`);
    now += costs[label] * methods.length;
    return {
      results: methods.map(() => ({ label, users: 10, time: { neighbors: costs[label] } })),
    };
  };
  const trials = Object.keys(costs).map((label) => ({ label }));
  const results = [];
  const experiment = { trials, options: {}, timed: { clock: "search", runs } };
  for await (const rows of conduct({ engine: { evaluate }, step() {} }, experiment)) {
    results.push(...rows);
  }
  return { calls, rows: timings(results).map(({ label, ms, runs }) => [label, ms, runs]) };
}

test("trials take turns, quick work is repeated, and very slow work runs once", async (t) => {
  const { calls, rows } = await timeTrials(t, { quick: 5, long: 80, slow: 9000 }, 2);
  const round = ["quick ×10", "long ×1"];
  assert.deepEqual(calls, ["quick ×1", "long ×1", "slow ×1", ...round, ...round]);
  assert.deepEqual(rows, [
    ["quick", 0.5, 2],
    ["long", 8, 2],
    ["slow", 900, 1],
  ]);
});

test("work that the clock cannot see still comes to an end", async (t) => {
  assert.deepEqual((await timeTrials(t, { none: 0 }, 2)).rows, [["none", 0, 2]]);
});

test("a lead within the spread is a tie", () => {
  const [first, close, far] = [10, 11, 14].map((ms) => ({ ms, fastest: ms - 1, slowest: ms + 1 }));
  assert.deepEqual(tiedForBest([close, far, first]), [close, first]);
  assert.deepEqual(tiedForBest([far, first]), [first]);
});

test("a time is shown with its spread, unless that would be nonsense", () => {
  const text = (node) => (node.props ? [node.props.children].flat().map(text).join("") : node);
  const shown = (ms, fastest, slowest) => text(Time({ ms, fastest, slowest, runs: 3 }));
  assert.equal(shown(20, 18, 22), "20 ms ±10%");
  assert.equal(shown(0, 0, 0.1), "too short to time");
  assert.equal(shown(0.1, 0.1, 3), "0.1 ms erratic");
});
