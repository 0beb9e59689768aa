import assert from "node:assert/strict";
import { test } from "node:test";
import { csvParse } from "d3-dsv";
import { paper } from "../../scripts/lib/paper.js";
import { named, visits } from "../support/app.js";
import { needs } from "../support/data.js";

const visit = visits();

const SETTINGS = "data=ml-100k&splits=1&tested=40&runs=2";
const FIGURES = [...new Set(paper.claims.map(({ figure }) => figure))];
const RERUN = FIGURES.filter((name) => name !== "Figure 4");

const follow = (app, hash) => app.page.evaluate((hash) => location.assign(hash), hash);
const csvOf = async (app, name) => csvParse((await app.download(`Download CSV of ${name}`)).text);

/** A figure's table, with its header as the first row. */
const tableOf = (app, name) =>
  app.page.$$eval(`${named(name)} tr`, (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())),
  );

/** Waits until a figure has the focus, at the top of the window. */
function isAt(app, name) {
  const top = (selector) =>
    Math.abs(document.querySelector(selector)?.getBoundingClientRect().top) < 50;
  return app.page.waitForFunction(top, { polling: 30 }, `${named(name)}:focus`);
}

test("the paper on ML-100K", needs("ml-100k"), async (t) => {
  const app = await visit(t, { hash: `#/paper/figure-5?${SETTINGS}` });
  const { page } = app;

  await t.test("a link opens at its figure, and each figure has such a link", async () => {
    await isAt(app, "Figure 5");
    await app.press("Permalink to Figure 4");
    await isAt(app, "Figure 4");
    assert.equal(new URL(page.url()).hash, `#/paper/figure-4?${SETTINGS}`);
  });

  await t.test("each figure states the claims and verdicts of the shared source", async () => {
    const shown = await page.$$eval("figure", (all) => all.map((figure) => figure.ariaLabel));
    assert.deepEqual(shown, FIGURES);
    assert.deepEqual(
      await app.texts("figure .claim :is(dt, dd)"),
      paper.claims.flatMap(({ claim, publishedOn, verdict, finding, rerunOn }) => [
        `Published, on ${publishedOn}`,
        claim,
        `Our verdict, on ${rerunOn}`,
        `${verdict} ${finding}`,
      ]),
    );
  });

  await t.test(
    "Figure 4 has JNR and the disagreements, and its ratings are in the link",
    async () => {
      await app.sees(/^JNR = 3 agree − 3 disagree.*10 either rated = 0$/, ".formula");
      await app.press("They gave film 11: 5");
      await app.sees(/^JNR = 3 agree − 2 disagree.* = 0\.1$/, ".formula");
      await app.sees(/^Disagree2$/, ".strip");
      assert.match(page.url(), /&fig4=555502505530-052002055100$/);

      await follow(app, `#/paper/figure-4?${SETTINGS}&fig4=550000000000-110000000000`);
      await app.sees(/^JNR = 0 agree − 2 disagree.* = −1$/, ".formula");
      await follow(app, `#/paper/figure-4?${SETTINGS}&fig4=99-x`);
      await app.sees(/^EJNR.* = 0\.3$/, ".formula");
    },
  );

  await t.test(
    "every figure that is asked for runs to its end, wherever the reader goes",
    async () => {
      for (const name of RERUN) await (await page.$(`${named(name)} .run`)).press(" ");
      await page.evaluate(() => scrollTo(0, 0));
      assert.ok(await page.$(`${named("Our test")} ${named("Waiting for another run to finish")}`));
      await app.go("Race");
      await app.go("Paper");
      await page.evaluate(() => scrollTo(0, 0));
      for (const name of RERUN) await app.sees(new RegExp(`Finished ${name}`));
      assert.doesNotMatch((await app.texts("article"))[0], /NaN|undefined|Infinity/);
      for (const name of RERUN) assert.ok(!(await tableOf(app, name)).flat().includes("–"), name);
    },
  );

  await t.test("finished figures are still there after a visit to another view", async () => {
    const times = await tableOf(app, "Figure 8");
    await app.go("Race");
    await app.go("Paper");
    assert.deepEqual(await tableOf(app, "Figure 8"), times);
  });

  await t.test("Figure 3's table goes by the length of the list", async () => {
    const [header, ...rows] = await tableOf(app, "Figure 3");
    assert.equal(
      header.join(" | "),
      "Length | Precision, likes | Precision, stars | Recall, likes | Recall, stars",
    );
    assert.equal(rows.map(([length]) => length).join(), "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15");
    assert.ok(rows[0][3] < 0.3 && rows[14][3] > 0.6, "recall grows with the list");
  });

  await t.test("Figure 5's CSV holds nothing but each bin's own figures", async () => {
    const rows = await csvOf(app, "Figure 5");
    assert.equal(
      rows.columns.join(),
      "dataset,jaccardFrom,jaccardTo,comparisons,meanDifference,seed,splits,peoplePerSplit",
    );
    assert.ok(Number(rows[0].meanDifference) > Number(rows[10].meanDifference));
  });

  await t.test("Figure 7 marks the published thresholds, and has its spread", async () => {
    await app.sees(/ML-100K0\.8%.*ML-1M0\.6%/, `${named("Figure 7")} svg`);
    assert.ok(await page.$(`${named("Figure 7")} svg ${named("area")} path`));
    await app.sees(/No threshold stands clear|cannot tell apart|fastest in every run/);
    const rows = await csvOf(app, "Figure 7");
    assert.deepEqual(
      rows.map((row) => 1000 * row.densityThreshold),
      [0, 2, 4, 6, 8, 10, 15, 20],
    );
    for (const row of rows) {
      const times = [0, row.fastestMsPerPerson, row.medianMsPerPerson, row.slowestMsPerPerson];
      assert.deepEqual(
        times,
        times.toSorted((a, b) => a - b),
      );
    }
  });

  await t.test("Figure 8 has the models too, and its CSV names each kernel", async () => {
    const [header, ...rows] = await tableOf(app, "Figure 8");
    assert.doesNotMatch(header.join(), /paper|published/i);
    assert.deepEqual(
      rows.slice(-2).map(([method]) => method),
      ["PMF", "BNMF"],
    );
    assert.match(rows[0][1], /ms (±\d+%|erratic)$/);
    const entries = (await csvOf(app, "Figure 8")).map((row) => `${row.method} ${row.kernel}`);
    assert.equal(new Set(entries).size, 16);
    assert.deepEqual(entries.slice(0, 2), ["EJNR bitset", "EJNR columns"]);
    assert.deepEqual(entries.slice(-4), [
      "Spearman sparse",
      "Spearman columns",
      "PMF none",
      "BNMF none",
    ]);
  });

  await t.test("Table 8 sets the published times beside this device's", async () => {
    const [method, , ...published] = (await tableOf(app, "Table 8")).at(-1);
    assert.deepEqual([method, ...published], ["BNMF", "91.8 s", "657 s"]);
  });

  await t.test("Figures 9 to 11 give each method a named panel of its own", async () => {
    const [[, ...methods]] = await tableOf(app, "Figures 9 to 11");
    assert.equal(methods.length, 9);
    assert.deepEqual(await app.texts(".panels strong"), methods);
    const lines = (panels) =>
      panels.map((it) => it.querySelectorAll("[aria-label=line] path").length);
    await app.until(() => page.$$eval(".panels li", lines), Array(9).fill(1));
  });

  await t.test("typing a K and clicking Rerun runs with that K", async () => {
    const field = await app.control("Neighbors, K", named("Figure 3"));
    await field.click({ count: 3 });
    await field.type("20");
    await (await app.control("Rerun Figure 3")).hover();
    await page.mouse.down();
    // The press has left the field, and that has begun a run.
    await app.until(() => /fig3k=20/.test(page.url()), true);
    await page.mouse.up();
    await app.sees(/Finished Figure 3/);
    assert.equal((await tableOf(app, "Figure 3")).length, 16);
    assert.equal((await csvOf(app, "Figure 3"))[0].k, "20");
  });

  await t.test("Cancel stops a run, and hands the focus to Rerun", async () => {
    await app.press("Rerun Table 8");
    await app.press("Cancel Table 8");
    await app.sees(/Cancelled/, named("Table 8"));
    assert.deepEqual(await app.texts(":focus"), ["Rerun Table 8"]);
  });

  await t.test("a run that began unasked makes way for the figure in view", async () => {
    await follow(app, "#/paper/figure-7?data=ml-100k&runs=50");
    await app.sees(/Run \d+ of 50/, named("Figure 7"));
    await (await page.$(named("Figure 5"))).scrollIntoView();
    await app.sees(/Finished Figure 5/);
    assert.deepEqual(await app.texts(`${named("Figure 7")} .run`), ["Run Figure 7"]);
  });

  await t.test("number fields follow a link, even after being typed in", async () => {
    await follow(app, `#/paper/figure-3?${SETTINGS}&fig3k=77&seed=3`);
    await isAt(app, "Figure 3");
    const shown = async (name) => (await app.control(name)).evaluate((input) => input.value);
    assert.deepEqual([await shown("Neighbors, K"), await shown("Seed")], ["77", "3"]);
    await app.sees(/seed 3/, named("Figure 3"));
  });
});
