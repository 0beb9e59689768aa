// `npm run bench [-- SECTION...]` prints Markdown tables. A section is a script in sections/, run in
// a process of its own. Those named *-large take long, and run only when asked for.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { basename } from "node:path";
import { setUpBrowser } from "../scripts/lib/browsers.js";
import { setUpData } from "../scripts/lib/data.js";
import { attempt, fail } from "../scripts/lib/shell.js";

const sections = readdirSync(new URL("sections", import.meta.url)).map((f) => basename(f, ".js"));
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !sections.includes(name));
if (unknown) fail(`there is no section "${unknown}"; there are ${sections.join(", ")}`);

await setUpData();
await setUpBrowser("chromium");

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, ${memory}, Node ${process.version}`,
);

const failed = [];
for (const name of asked.length > 0 ? asked : sections.filter((s) => !s.endsWith("-large"))) {
  console.log(`\n## npm run bench -- ${name}`);
  if (!attempt("node", [`benches/sections/${name}.js`], { stdio: "inherit" })) failed.push(name);
}
if (failed.length > 0) fail(`these sections failed: ${failed.join(", ")}`);
