import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PAGE, paper, withPaper } from "../../scripts/lib/paper.js";

const page = readFileSync(PAGE, "utf8");

test("docs/paper.md says what the app says", () => {
  assert.equal(page, withPaper(page), "edit paper.json, and run `node scripts/paper.js`");
});

test("a verdict or a published value that is edited in the page alone is put back", () => {
  const { claims, table2, table8, figure5 } = paper;
  const copied = [claims.at(-1).finding, table8.seconds.BNMF[0], `*: ${figure5.lowest}`];
  for (const text of [...copied, table2.mae.JNR.slice(0, 3).join(" | ")]) {
    const edited = page.replace(text, `${text}0`);
    assert.notEqual(edited, page, text);
    assert.equal(withPaper(edited), page);
  }
  assert.throws(() => withPaper(page.replace("| where |", "| figure |")), /nothing that matches/);
});
