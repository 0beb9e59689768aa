import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "../support/access.js";
import { named, scratchFile, visits } from "../support/app.js";

const visit = visits();

/** Small enough for every race and figure to run to its end: two camps who disagree on everything. */
function smallDataset() {
  const rows = ["user,item,rating"];
  for (let user = 0; user < 60; user++) {
    for (let item = 0; item < 40; item++) {
      const stars = (user + item) % 2 ? 4 + (item % 3 > 0) : 1 + (user % 3);
      if ((user * user + 7 * item * item + user * item) % 11 < 7) rows.push([user, item, stars]);
    }
  }
  return scratchFile("small.csv", rows.join("\n"));
}

test("axe finds nothing in any view, and none overflows a phone", async (t) => {
  const app = await visit(t, { hash: "#/for-you?splits=1&runs=2" });

  await t.test("For you", async () => {
    await app.picksAfter(() => app.press("5 stars", named("Recommendations")));
    await audit(app);
  });
  await t.test("Why", async () => {
    await app.go("Why");
    await app.sees(/Which of your ratings mattered/);
    await audit(app);
  });
  await t.test("two lists, for a group and for a user", async () => {
    await app.go("For you");
    await app.press("Compare two methods");
    await app.press("Together");
    await app.sees(/for You/, named("Comparison"));
    await audit(app);
    await app.press("In someone’s shoes");
    await app.sees(/Blend misses by/);
    await audit(app);
    await app.press("Compare two methods");
    await app.press("For me");
  });
  await t.test("Data", async () => {
    await app.drop("small.csv", smallDataset());
    await app.sees(/The shape of small\.csv/);
    await app.page.waitForSelector(".chart svg");
    await audit(app);
  });
  await t.test("Race, with every entry", async () => {
    await app.go("Race");
    await app.press("Run the kernel race");
    await app.press("Run the whole job");
    await app.press("Run the method race");
    await app.sees(/Finished the method race/);
    assert.equal((await app.texts(`${named("Methods")} tbody tr`)).length, 22);
    await audit(app);
  });
  await t.test("Paper, with every figure", async () => {
    await app.go("Paper");
    const figures = await app.page.$$("figure:has(.job)");
    assert.equal(figures.length, 9);
    for (const figure of figures) {
      await figure.scrollIntoView();
      await app.sees(new RegExp(`Finished ${await figure.evaluate((node) => node.ariaLabel)}`));
    }
    assert.doesNotMatch((await app.texts("article"))[0], /NaN|undefined|Infinity/);
    await audit(app);
  });
});

test("stars take one tab stop, and arrow keys choose among them", async (t) => {
  const app = await visit(t, { hash: "#/for-you?data=generated" });
  await app.sees(/These ratings and titles are generated/);
  await (await app.control("Show others")).focus();
  await app.picksAfter(async () => {
    // Each row has its title, and then its stars.
    for (const key of [
      "Tab",
      "Tab",
      "Tab",
      "Tab",
      "ArrowRight",
      "ArrowRight",
      "ArrowRight",
      "Enter",
    ]) {
      await app.page.keyboard.press(key);
    }
  });
  const [, second] = await app.texts(`${named("Suggestions to rate")} .title`);
  assert.deepEqual(await app.texts(`${named("Rated")} .title`), [second]);
  await app.sees(/: 4 stars\./, "[role=status]");
});
