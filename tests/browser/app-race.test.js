import assert from "node:assert/strict";
import { test } from "node:test";
import { csvParse } from "d3-dsv";
import { filmClub, named, onPhone, scratchFile, visits } from "../support/app.js";
import { needs } from "../support/data.js";

const visit = visits();

/** Runs in the page: a device with three cores, whose workers are counted and can be made to fail. */
function mockDevice() {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 });
  const device = { running: new Set(), most: 0, missing: undefined };
  globalThis.device = device;
  globalThis.Worker = class extends Worker {
    constructor(url, options) {
      super(device.missing?.test(url) ? "missing.js" : url, options);
      device.most = Math.max(device.most, device.running.add(this).size);
    }
    terminate() {
      device.running.delete(this);
      super.terminate();
    }
  };
}
const prepare = (page) => page.evaluateOnNewDocument(mockDevice);

async function race(app, name) {
  await app.press(`Run ${name}`);
  await app.sees(new RegExp(`Finished ${name}`));
}

test("the race on ML-100K", needs("ml-100k"), async (t) => {
  const app = await visit(t, { hash: "#/race?data=ml-100k", prepare });
  const lose = (script) =>
    app.page.evaluate((script) => {
      globalThis.device.missing = script ? new RegExp(script) : undefined;
    }, script);

  await t.test("a worker that fails to load ends the race with a message", async () => {
    await lose("plain-ejnr");
    await app.press("Run the kernel race");
    await app.sees(/JavaScript entries failed: its script did not load/, "[role=alert]");
    await lose("thread");
    await app.press("Run the method race");
    await app.sees(/worker died: its script did not load/, "[role=alert]");
    assert.equal(await app.page.$("progress"), null);
    await lose("");
  });

  await t.test("the whole job gives the same lists on one core and on all", async () => {
    await race(app, "the whole job");
    await app.sees(/Identical lists and scores/);
    const rows = csvParse((await app.download("Download CSV of the whole job")).text);
    assert.deepEqual(
      rows.map(({ users, method, workers, identical }) => [users, method, workers, identical]),
      ["blend", "item-knn", "user-knn"].flatMap((method) =>
        ["1", "3"].map((workers) => ["943", method, workers, "true"]),
      ),
    );
    const workers = () => [globalThis.device.most, globalThis.device.running.size];
    assert.deepEqual(await app.page.evaluate(workers), [4, 1], "the page's own, and the job's");
  });
});

test("races on a reader's small files", async (t) => {
  const app = await visit(t, {
    hash: "#/data?data=generated&runs=2",
    prepare: (page) => onPhone(page).then(() => prepare(page)),
  });
  const { page } = app;
  const NAMES = `${named("Point out a method")} label`;
  const reads = (name) => app.sees(new RegExp(`^${name} has an nDCG@10 of`), ".readout");

  await t.test("every dot is named, and can be pointed out by keyboard and by touch", async () => {
    await app.drop("club.csv", ...filmClub());
    await app.go("Race");
    await race(app, "the method race");
    assert.doesNotMatch((await app.texts("article"))[0], /NaN|Infinity|\b0 ms/);
    const names = await app.texts(NAMES);
    assert.equal(names.length, 22);
    assert.deepEqual(names.toSorted(), (await app.texts(`${named("Methods")} tbody th`)).sort());

    await (await page.$(`${NAMES} :checked`)).press("ArrowDown");
    await reads(names[1]);
    await (await page.$$(NAMES))[7].tap();
    await reads(names[7]);

    // The last dot may share its place with others, and then any of them will do.
    const centers = () =>
      [...document.querySelectorAll('.frontier circle[r="4"]')].map((dot) => {
        const { x, y } = dot.getBoundingClientRect();
        return [x + 4, y + 4];
      });
    await (await page.$$(NAMES))[21].scrollIntoView();
    await app.until(async () => (await page.evaluate(centers)).length, 22);
    const dots = await page.evaluate(centers);
    await page.touchscreen.tap(...dots[21]);
    const there = names.filter((_, at) => Math.abs(dots[at][1] - dots[21][1]) < 1);
    assert.ok(!there.includes(names[7]));
    await reads(`(${there.join("|")})`);
  });

  const purchases = [];
  for (let user = 0; user < 60; user++) {
    for (let item = user % 3; item < 40; item += 3) {
      if ((user * item) % 7 < 5) purchases.push(`u${user},p${item}`);
    }
  }
  for (const [file, header, quantity, methods] of [
    ["events.csv", "user,item", () => "", 6],
    ["counts.csv", "user,item,quantity", (at) => `,${1 + (at % 9)}`, 5],
  ]) {
    await t.test(
      `${file} has no ratings, so nothing is compared or predicted in stars`,
      async () => {
        const lines = [header, ...purchases.map((line, at) => line + quantity(at))];
        await app.drop(file, scratchFile(file, lines.join("\n")));
        await app.go("Race");
        await race(app, "the kernel race");
        await app.sees(/Identical answers/);
        await race(app, "the method race");
        assert.equal((await app.texts(NAMES)).length, methods);
        assert.doesNotMatch((await app.texts("article"))[0], /MAE|stars|Pearson|NaN/);

        await app.go("Paper");
        assert.equal(
          (await app.texts("figure .caption")).filter((text) => /needs ratings/.test(text)).length,
          7,
        );
        for (const name of ["Figure 7", "Figure 8"]) {
          await (await page.$(named(name))).scrollIntoView();
          await app.sees(new RegExp(`Finished ${name}`));
        }
      },
    );
  }
});
