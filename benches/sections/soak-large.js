import { soak } from "../../tests/support/soak.js";
import { megabytes, table } from "../harness.js";

const CALLS = 1_000_000;
const memory = await soak(CALLS);
table(
  "A seeded mix of rate, unrate, recommend, bad input, save and load, and cancelling. The neighbors ended as a fresh fit's",
  memory.map((bytes, n) => ({
    calls: ((CALLS * (n + 1)) / memory.length).toLocaleString("en"),
    "wasm memory": megabytes(bytes),
  })),
);
