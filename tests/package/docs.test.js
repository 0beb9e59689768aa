// Runs the `js` code blocks of the README and the docs. A page's blocks run in order, as at a
// prompt, with `file`, `ratings` and `model` at hand; `value; // => expected` is an assertion.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import * as ejnr from "ejnr";
import { root } from "../../scripts/lib/shell.js";
import { randomRows } from "../support/rows.js";

const AsyncFunction = (async () => {}).constructor;

// Made-up files, under the names that the pages use.
const rows = randomRows(20_000, 300, 300);
const csv = `user,item,rating\n${rows.map((row) => Object.values(row)).join("\n")}`;
const folder = mkdtempSync(join(tmpdir(), "ejnr-docs-"));
writeFileSync(join(folder, "ratings.csv"), csv);
writeFileSync(join(folder, "purchases.csv"), csv.replaceAll(/,\w+$/gm, ""));
process.chdir(folder);
after(() => rmSync(folder, { recursive: true }));

const toScript = (block) =>
  block
    .replaceAll(/^import (?:\* as )?(\w+|\{[^}]*\}) from (".*");/gm, (_, names, from) => {
      return `const ${names.replaceAll(" as ", ": ")} = await load(${from});`;
    })
    .replaceAll(/^(.*); \/\/ => (.*)$/gm, "assert.deepEqual($1, $2);");

const pages = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
for (const page of ["README.md", ...pages.map((name) => `docs/${name}`)]) {
  const blocks = [...readFileSync(join(root, page), "utf8").matchAll(/^```js\n(.*?)^```/gms)];
  if (blocks.length === 0) continue;

  test(`the examples of ${page} run`, async (t) => {
    t.mock.method(console, "log", () => {});
    t.mock.method(console, "table", () => {});
    const file = new File([csv], "ratings.csv");
    const ratings = await ejnr.loadRatings(file);
    const model = await ejnr.Recommender.fit(ratings);
    const scope = { ...ejnr, assert, load: (name) => import(name), file, ratings, model };
    // Each block opens a scope inside the last one's, so it may use a name or declare it again.
    const script = blocks.reduceRight((rest, [, block]) => `{${toScript(block)}\n${rest}}`, "");
    await new AsyncFunction(...Object.keys(scope), script)(...Object.values(scope));
  });
}
