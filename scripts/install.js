// Installs the pinned npm packages. Every command starts here, so it imports none of them.
import { fail, run } from "./lib/shell.js";
import { step } from "./lib/step.js";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  fail("building needs Node 20.19 or later: get it from https://nodejs.org");
}

await step(
  "npm packages",
  { inputs: ["package-lock.json"], outputs: ["node_modules/.package-lock.json"] },
  () => run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]),
);
