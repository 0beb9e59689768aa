// Builds the npm package into dist/.
// With --quick, only the builds named after it (by default, simd) and without the slow optimizers.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { root, run } from "./lib/shell.js";
import { step } from "./lib/step.js";
import { builds, buildWasm } from "./lib/wasm.js";

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean", default: false } },
  allowPositionals: true,
});
const usual = values.quick ? ["simd"] : Object.keys(builds);
await buildWasm(positionals.length > 0 ? positionals : usual, values);

await step("facade", { inputs: ["js", "tsconfig.json"], outputs: ["dist"] }, () => {
  // tsc leaves behind what it made from sources that are gone.
  for (const name of readdirSync(join(root, "dist"))) {
    if (name !== "wasm") rmSync(join(root, "dist", name), { recursive: true });
  }
  run("node", ["node_modules/typescript/bin/tsc"]);
});
