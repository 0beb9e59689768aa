// The sources that only a page has.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "../../scripts/lib/browsers.js";
import { root } from "../../scripts/lib/shell.js";
import { serve } from "../support/server.js";

async function readInPage(entry) {
  const { loadRatings } = await import(entry);
  const text = "1,10,4\n2,10,2\n";
  const dropped = new DataTransfer();
  dropped.items.add(new File([text], "ratings.csv"));
  dropped.items.add(new File(["Not a table"], "README"));
  const sources = [
    dropped.files,
    "../fixtures/inputs/recbole.inter",
    URL.createObjectURL(new Blob([text])),
    await fetch("/tests/fixtures/inputs/recbole.inter"),
    new Blob([text]).stream().pipeThrough(new CompressionStream("gzip")),
    "absent.csv",
  ];
  const outcome = (source) =>
    loadRatings(source).then(
      ({ summary }) => summary.ratings,
      ({ code }) => code,
    );
  return Promise.all(sources.map(outcome));
}

test("a page reads dropped files, addresses, responses and streams, and sends no text away", async (t) => {
  const folders = ["dist", "tests/fixtures", "tests/support"];
  const server = await serve(Object.fromEntries(folders.map((it) => [`/${it}/`, join(root, it)])));
  t.after(server.close);
  const browser = await launch("chromium");
  t.after(() => browser.close());
  const requests = [];
  server.onRequest((url) => requests.push(url));
  const page = await browser.newPage();
  await page.goto(`${server.url}tests/support/blank.html`);
  for (const entry of ["/dist/index.js", "/dist/worker/index.js"]) {
    assert.deepEqual(
      await page.evaluate(readInPage, entry),
      [2, 2, 2, 2, 2, "fetch-failed"],
      entry,
    );
  }

  const outcomesOf = async (entry) =>
    (await import("/tests/support/odd-arguments.js")).outcomes(await import(entry));
  const here = await page.evaluate(outcomesOf, "/dist/index.js");
  assert.deepEqual(await page.evaluate(outcomesOf, "/dist/worker/index.js"), here);
  for (const text of ["lines", "carriage returns", "one line", "spaces", "text in a list"]) {
    assert.equal(here[text].code, "invalid-argument", text);
  }
  assert.ok(requests.some((url) => url.includes("/tests/support/absent.csv")));
  assert.deepEqual(
    requests.filter((url) => url.includes("secret")),
    [],
  );
});
