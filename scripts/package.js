// Builds the npm package into dist/.
// With --quick, only the builds named after it (by default, simd) and incrementally.
import { chmodSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "rolldown";
import { root, run } from "./lib/shell.js";
import { step } from "./lib/step.js";
import { builds, buildWasm } from "./lib/wasm.js";

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean", default: false } },
  allowPositionals: true,
});
const usual = values.quick ? ["simd"] : Object.keys(builds);
await buildWasm(positionals.length > 0 ? positionals : usual, values);

const inputs = ["js", "tsconfig.json", "package-lock.json", "scripts/package.js"];
await step("facade", { inputs, outputs: ["dist"] }, async () => {
  // tsc leaves behind what it made from sources that are gone.
  for (const name of readdirSync(join(root, "dist"))) {
    if (name !== "wasm") rmSync(join(root, "dist", name), { recursive: true });
  }
  run("node", ["node_modules/typescript/bin/tsc"]);

  // With no bundler, a worker cannot import a package by name, so libraries are copied in.
  for (const name of readdirSync(join(root, "js/vendor"))) {
    const file = join(root, "dist/vendor", name.replace(/\.ts$/, ".js"));
    const platform = name === "command-line.ts" ? "node" : "browser";
    await build({ input: join(root, "js/vendor", name), platform, output: { file } });
  }
  chmodSync(join(root, "dist/cli/main.js"), 0o755);
});
