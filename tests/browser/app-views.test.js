import assert from "node:assert/strict";
import { test } from "node:test";
import { named, PICKS, visits } from "../support/app.js";
import { needs } from "../support/data.js";

const visit = visits();
const numbers = (texts) => texts.map((text) => Number.parseFloat(text.replace("−", "-")));

async function checkWhy(app, title) {
  await app.press(`Why ${title}?`);
  await app.sees(/Without .*Star Wars.*, your list would begin with/);
  for (const ledger of ["Score", "Predicted rating"]) {
    const parts = numbers(await app.texts(`${named(ledger)} .number`));
    const total = parts.pop();
    const sum = parts.reduce((a, b) => a + b);
    assert.ok(Math.abs(sum - total) <= 0.005 * (parts.length + 1), `${parts} make ${total}`);
  }
  // The counts are those of the bits on the page, and the result is the engine's.
  const formula = await app.sees(/EJNR/, ".formula");
  const [likes, dislikes, union, ejnr] = numbers(formula.match(/[\d.]+/g));
  assert.ok(likes > 0);
  assert.equal(ejnr, Number(((likes + dislikes) / union).toPrecision(3)));
}

async function checkRace(app) {
  await app.go("Race");
  await app.press("Run the kernel race");
  await app.sees(/Finished the kernel race/);
  await app.sees(/Identical answers/);
  const { text } = await app.download("Download CSV of the kernel race");
  assert.equal(text.match(/,true,/g).length, 6, text);

  await app.press("Run the method race");
  await app.sees(/EJNR blend/, named("Methods"));
  await app.press("Cancel the method race");
  await app.sees(/Cancelled/);
  await app.page.waitForSelector(".chart svg");
}

async function checkPaper(app) {
  await app.go("Paper");
  await app.sees(/= 0\.3$/, ".formula");
  await app.press("They gave film 11: 5");
  await app.press("They gave film 11: no rating");
  await app.sees(/= 0\.4$/, ".formula");

  await (await app.page.$(named("Table 2"))).scrollIntoView();
  await app.sees(/Finished Table 2/);
  const cells = await app.texts(`${named("Table 2")} tbody tr:first-child td`);
  const [ejnr, , published] = numbers(cells);
  assert.ok(ejnr > 0.65 && ejnr < 0.95, `an MAE of ${ejnr}`);
  assert.equal(published, 0.729);
}

for (const [data, ratings] of [
  ["ml-100k", /100,000.*943.*1,682.*6\.3%/],
  ["ml-1m", /1,000,209.*6,040.*3,706.*4\.5%/],
]) {
  test(`the five views on ${data}`, needs(data), async (t) => {
    const app = await visit(t, { hash: `#/for-you?data=${data}&racers=30&splits=1` });
    assert.equal((await app.picks()).length, 10);
    assert.ok(await app.page.$('::-p-aria([name="Recommendations"][role="list"])'));
    await app.sees(/by the SIMD build/);

    const picks = await app.picksAfter(() => app.rate("star wars 1977", 5));
    const empire = picks.find((title) => /Empire Strikes Back/.test(title));
    assert.ok(empire && picks.some((title) => /Return of the Jedi/.test(title)), picks.join());
    await app.sees(/Because you liked Star Wars/, ".reason");

    await t.test("the scalar build gives the same list", async (t) => {
      const scalar = await visit(t, { hash: `#/for-you?data=${data}&build=scalar` });
      await scalar.sees(/by the scalar build/);
      assert.deepEqual(await scalar.picksAfter(() => scalar.rate("star wars 1977", 5)), picks);
    });
    await t.test("Why", () => checkWhy(app, empire.replace(/ \d{4}$/, "")));
    await t.test("Race", () => checkRace(app));
    await t.test("Paper", () => checkPaper(app));
    await t.test("Data", async () => {
      await app.go("Data");
      await app.sees(ratings, ".facts");
      await app.page.waitForFunction(() => document.querySelectorAll(".chart svg").length === 3);
    });
  });
}

test("search forgives typos, accents and articles at the end", needs("ml-1m"), async (t) => {
  const app = await visit(t, { hash: "#/for-you?data=ml-1m" });
  for (const [query, title] of [
    ["Matrix, The", /Matrix/],
    ["godfahter", /The Godfather 1972/],
    ["the matirx", /Matrix/],
    ["shawshenk", /Shawshank/],
    ["miserables 1995", /Misérables/],
  ]) {
    await app.type("Search titles", query);
    await app.sees(title, `${named("Search results")} li:first-child`);
  }
  await app.type("Search titles", "qqqq(");
  await app.sees(/Nothing in MovieLens 1M matches/);

  await app.type("Search titles", "star trek");
  const results = () => app.texts(`${named("Search results")} .title`);
  await app.until(async () => (await results()).length, 6);
  await (await app.page.$(`${named("Search results")} + button`)).press("Enter");
  await app.until(
    async () => (await results()).filter((title) => /^Star Trek/.test(title)).length,
    9,
  );
});

test("picks can be filtered, dismissed and compared", needs("ml-100k"), async (t) => {
  const app = await visit(t, { hash: "#/for-you?data=ml-100k" });
  const picks = await app.picksAfter(() => app.rate("toy story", 5));

  const dismissed = await app.picksAfter(() => app.press(`Dismiss ${picks[0].slice(0, -5)}`));
  assert.deepEqual(dismissed.slice(0, 9), picks.slice(1));
  assert.ok(await app.page.$(`${PICKS}:focus-within`), "the focus stays in the list");
  assert.deepEqual(await app.picksAfter(() => app.press("Undo")), picks);

  await app.picksAfter(async () => (await app.page.$("[type=range]")).press("End"));
  await app.picksAfter(() => app.select("Genre", "Western"));
  const westerns = await app.picksAfter(() => app.select("Decade", "1960s"));
  assert.ok(
    westerns.every((title) => /196\d$/.test(title)),
    westerns.join(),
  );
  assert.ok(westerns.some((title) => /Butch Cassidy/.test(title)));

  await app.press("Compare two methods");
  await app.select("Similarity", "jaccard", named("Method for the comparison"));
  await app.sees(/in both/, named("Comparison"));
  const settings =
    "data=ml-100k&obscure=1&genre=Western&decade=1960s&compare=yes&similarity2=jaccard";
  assert.equal(new URL(app.page.url()).hash, `#/for-you?${settings}`);
});

test("picks for a group, and for a user from the data", needs("ml-100k"), async (t) => {
  const app = await visit(t, { hash: "#/for-you?data=ml-100k" });
  await app.rate("star wars", 5);
  await app.press("Together");
  await app.type("New profile’s name", "Guest\n");
  await app.rate("sense and sensibility", 5);
  await app.press("Together");
  await app.sees(/[\d.]+ for You and [\d.]+ for Guest/, ".reason");
  assert.doesNotMatch((await app.picks()).join(), /Star Wars|Sense and Sensibility/);

  await app.press("In someone’s shoes");
  await app.type("User’s id", "1\n");
  await app.sees(
    /sees 218 ratings by user 1, and has to guess the other 54\. It misses by 0\.[5-9]/,
  );
  await app.sees(/they gave it/, PICKS);
  await app.type("User’s id", "nobody\n");
  await app.sees(/nobody.*Try another id/, "[role=alert]");
});
