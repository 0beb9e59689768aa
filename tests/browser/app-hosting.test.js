import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { zipSync } from "fflate";
import { build } from "vite";
import { launch } from "../../scripts/lib/browsers.js";
import { root } from "../../scripts/lib/shell.js";
import { App, filmClub, named, PICKS, scratch, scratchFile, visits } from "../support/app.js";
import { needs, zipOf } from "../support/data.js";
import { serve } from "../support/server.js";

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
      await app.openPreviewed("MovieLens 100K");
      await app.sees(/The shape of MovieLens 100K/);

      const later = await visit(t, { context: app.context });
      await later.sees(/compares you with 943 people/);
      rmSync(zip);
      await later.page.reload();
      await later.sees(/compares you with 943 people/);
    },
  );

  test("leaves the other pages in its folder alone", async (t) => {
    const app = await visit(t);
    await app.page.waitForFunction(() => navigator.serviceWorker.controller);
    writeFileSync(join(site, "about.html"), "<h1>About us</h1>");
    await app.page.goto(new URL("about.html", app.page.url()).href);
    assert.deepEqual(await app.texts("h1"), ["About us"]);
    assert.equal((await app.page.goto(new URL("missing", app.page.url()).href)).status(), 404);
  });

  test("fetches the chart library only for a chart, and works offline after one visit", async (t) => {
    const app = await visit(t);
    const hasPlot = () =>
      performance.getEntriesByType("resource").some(({ name }) => /plot/.test(name));
    assert.equal(await app.page.evaluate(hasPlot), false);

    await app.page.waitForFunction(() => navigator.serviceWorker.controller);
    app.server.close();
    await app.page.goto(new URL("?from=newsletter", app.page.url()).href);
    await app.page.waitForSelector(PICKS);
    await app.picksAfter(() => app.press("5 stars", named("Recommendations")));
    await app.go("Paper");
    await app.sees(/= 0\.3$/, ".formula");
    await app.go("Data");
    await app.page.waitForSelector(".chart svg");
    assert.equal(await app.page.evaluate(hasPlot), true);
  });
});

describe("a site with datasets over 20 MB", () => {
  const [data, site] = [join(scratch, "large-data"), join(scratch, "large-site")];
  before(() => {
    mkdirSync(data);
    const datasets = ["first", "second"].map((name) => {
      const ratings = Buffer.from(`user,item,rating\nann,${name},5\nbob,${name},4\n`);
      const files = { "ratings.csv": ratings, "README.txt": new Uint8Array(21e6) };
      writeFileSync(join(data, `${name}.zip`), zipSync(files, { level: 0 }));
      return { name, title: name, redistributable: true };
    });
    const sources = scratchFile("sources.json", JSON.stringify({ datasets }));
    const args = ["node_modules/vite/bin/vite.js", "build", "www", "--outDir", site];
    const env = { ...process.env, EJNR_DATA: data, EJNR_SOURCES: sources };
    execFileSync(process.execPath, args, { cwd: root, env, stdio: "pipe" });
  });
  const visit = visits({ site });

  test("builds, and keeps each for offline use once it has been opened", async (t) => {
    const app = await visit(t);
    const cached = (name) => {
      const file = readdirSync(join(site, "data")).find((each) => each.startsWith(name));
      return app.page.evaluate(
        async (url) => !!(await caches.match(url, { ignoreSearch: true })),
        `data/${file}`,
      );
    };
    await app.page.waitForFunction(() => navigator.serviceWorker.controller);
    assert.deepEqual([await cached("first"), await cached("second")], [true, false]);
    await app.openDataset("second");
    await app.go("For you");
    await app.until(() => cached("second"), true);
    app.server.close();
    await app.page.reload();
    await app.sees(/second/, PICKS);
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

for (const name of ["firefox", "chromium"]) {
  test(`ratings, an import and dropped files outlive a restart of ${name}`, async (t) => {
    const server = await serve({ "/": site });
    t.after(server.close);
    const userDataDir = join(scratch, `${name}-profile`);
    mkdirSync(userDataDir);
    const session = async (hash, work) => {
      const browser = await launch(name, { userDataDir });
      try {
        const app = await App.open(browser, server.url, { hash });
        await work(app);
        assert.deepEqual(app.errors, []);
      } finally {
        await browser.close();
      }
    };
    const files = filmClub();
    const expected = ["Fargo 1996: 3.5", "Alien 1979: 4"];

    await session("#/data?data=generated", async (app) => {
      await app.drop("club.csv", ...files);
      await app.sees(/club\.csvSaved on this device/, named("Datasets"));
      await app.go("For you");
      await app.rate("alien", 4);
      await app.importExport("Date,Name,Year,Letterboxd URI,Rating\n2024-01-05,Fargo,1996,,3.5\n");
      await app.hasRatings(...expected);
      await app.hasStored(3.5, 4);
    });
    for (const file of files) rmSync(file);
    await session("#/for-you", async (app) => {
      await app.sees(/^club\.csv$/, ".current-data");
      await app.hasRatings(...expected);
    });
  });
}
