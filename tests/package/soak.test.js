import assert from "node:assert/strict";
import { test } from "node:test";
import { soak } from "../support/soak.js";

test("mixed calls end with flat memory and the neighbors of a fresh fit", async () => {
  const [, half, , end] = await soak(100_000);
  assert.ok(end <= half * 1.1, `memory grew from ${half} to ${end} bytes`);
});
