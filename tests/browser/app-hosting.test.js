import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { build } from "vite";
import { root } from "../../scripts/lib/shell.js";
import { named, PICKS, scratch, scratchFile, visits } from "../support/app.js";
import { needs, zipOf } from "../support/data.js";

const site = join(scratch, "site");
await build({ root: join(root, "www"), logLevel: "error", build: { outDir: site } });

describe("the site as it is hosted", () => {
  const visit = visits({ site });

  test("carries only data that may be redistributed", needs("ml-latest-small"), () => {
    assert.match(readdirSync(join(site, "data")).join(), /^ml-latest-small-\w+\.zip$/);
  });

  test(
    "links to MovieLens 100K, takes it by drop and remembers it",
    needs("ml-100k"),
    async (t) => {
      const app = await visit(t, { hash: "#/data" });
      assert.ok(await app.page.$('a[href$="grouplens.org/datasets/movielens/ml-100k.zip"]'));
      const zone = await (await app.page.$(".drop-zone")).toElement("label");
      await zone.scrollIntoView();
      const session = await app.page.createCDPSession();
      const zip = scratchFile("download.zip", readFileSync(await zipOf("ml-100k")));
      const data = { items: [], files: [zip], dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"]) {
        await session.send("Input.dispatchDragEvent", {
          type,
          data,
          ...(await zone.clickablePoint()),
        });
      }
      await app.sees(/The shape of MovieLens 100K/);

      const later = await visit(t, { context: app.context });
      await later.sees(/compares you with 943 people/);
      rmSync(zip);
      await later.page.reload();
      await later.sees(/compares you with 943 people/);
    },
  );

  test("fetches the chart library only for a chart, and works offline after one visit", async (t) => {
    const app = await visit(t);
    const hasPlot = () =>
      performance.getEntriesByType("resource").some(({ name }) => /plot/.test(name));
    assert.equal(await app.page.evaluate(hasPlot), false);

    await app.page.waitForFunction(() => navigator.serviceWorker.controller);
    app.server.close();
    await app.page.reload();
    await app.page.waitForSelector(PICKS);
    await app.picksAfter(() => app.press("5 stars", named("Recommendations")));
    await app.go("Paper");
    await app.sees(/= 0\.3$/, ".formula");
    await app.go("Data");
    await app.page.waitForSelector(".chart svg");
    assert.equal(await app.page.evaluate(hasPlot), true);
  });
});

describe("in Firefox", () => {
  const visit = visits({ site, browser: "firefox" });

  test("a rating changes the picks, which can be explained", async (t) => {
    const app = await visit(t);
    await app.sees(/by the SIMD build/);
    await app.picksAfter(() => app.press("5 stars", named("Recommendations")));
    await app.go("Why");
    await app.sees(/Which of your ratings mattered/);
    await app.go("Data");
    await app.page.waitForSelector(".chart svg");
  });
});
