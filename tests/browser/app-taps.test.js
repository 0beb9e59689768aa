// Fingers, double presses and Undo.
import assert from "node:assert/strict";
import { test } from "node:test";
import { filmClub, named, onPhone, PICKS, visits } from "../support/app.js";

const visit = visits();
const hash = "#/for-you?data=generated";

async function centerOf(control) {
  await control.evaluate((node) => node.scrollIntoView({ block: "center" }));
  return control.clickablePoint();
}

let lastTap = 0;

/**
 * Taps twice on one spot, with `between` in between. The taps carry their own times, so they are
 * `gap` seconds apart, and a second after the pair before, however slow or fast the machine is.
 */
async function tapTwice({ page }, control, gap, between) {
  const [point, session] = [await centerOf(control), await page.createCDPSession()];
  const touch = (type, touchPoints, timestamp) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
  // Sent together, since a wait between the two could make a long press of them.
  const tap = (time) =>
    Promise.all([touch("touchStart", [point], time), touch("touchEnd", [], time)]);
  const start = Math.max(Date.now() / 1000, lastTap + 1);
  lastTap = start + gap;
  await between(() => tap(start));
  await page.evaluate(() => {
    globalThis.lifted = new Promise((resolve) =>
      addEventListener("touchend", () => requestAnimationFrame(() => setTimeout(resolve))),
    );
  });
  await tap(start + gap);
  await page.evaluate(() => globalThis.lifted);
}

const countOf = async (app, list) => (await app.texts(`${named(list)} li`)).length;

test("a double tap marks one film, and two slow taps mark two", async (t) => {
  const app = await visit(t, { hash, prepare: onPhone });
  const between = (tap) => app.picksAfter(tap);
  const star = () => app.control("5 stars", PICKS);

  await tapTwice(app, await app.page.$(`${PICKS} .dismiss`), 0.2, between);
  assert.equal(await countOf(app, "Dismissed"), 1);
  await tapTwice(app, await star(), 0.2, between);
  assert.equal(await countOf(app, "Rated"), 1);
  await tapTwice(app, await star(), 0.8, between);
  await app.hasStored(5, 5, 5);

  await t.test("where the row stays, the rating stays too", async () => {
    const third = await app.control("3 stars", `${named("Rated")} li:last-child`);
    const order = await app.texts(`${named("Rated")} .title`);
    await tapTwice(app, third, 0.2, (tap) => tap().then(() => app.hasStored(3, 5, 5)));
    await app.hasRatings(...order.map((title, i) => `${title}: ${i === 2 ? 3 : 5}`));
  });
});

test("a second Enter marks nothing, and a double click erases one profile", async (t) => {
  const app = await visit(t, { hash });
  await app.picksAfter(async () => (await app.control("5 stars", PICKS)).press("Enter"));
  await app.page.keyboard.press("Enter");
  await app.picksAfter(async () => (await app.page.$(`${PICKS} .dismiss`)).press("Enter"));
  await app.page.keyboard.press("Enter");
  assert.deepEqual([await countOf(app, "Rated"), await countOf(app, "Dismissed")], [1, 1]);

  await app.go("Data");
  const names = () => app.texts(`${named("Profiles")} .title`);
  for (const name of ["Ann", "Bob", " ann "]) await app.type("New profile’s name", `${name}\n`);
  const field = await app.control("New profile’s name");
  assert.match(await field.evaluate((input) => input.validationMessage), /called “Ann” already/);
  assert.deepEqual(await names(), ["You", "Ann", "Bob"]);

  const { x, y } = await centerOf(await app.control("Erase Ann"));
  await app.page.mouse.click(x, y, { count: 2 });
  assert.deepEqual(await names(), ["You", "Bob"]);
  await app.press("Undo");
  await app.until(names, ["You", "Ann", "Bob"]);
});

test("Undo goes back step by step, and spares what another tab did since", async (t) => {
  const app = await visit(t, { hash: "#/data?data=generated" });
  await app.drop("club.csv", ...filmClub());
  await app.sees(/club\.csvSaved/);
  await app.go("For you");
  await app.rate("alien", 2);
  await app.rate("alien", 4);
  await app.rate("fargo", 3);
  await app.rate("heat", 5);
  await app.press("Remove your rating of Alien", named("Rated"));
  await app.hasRatings("Heat 1995: 5", "Fargo 1996: 3");
  await app.press("Undo");
  await app.hasRatings("Heat 1995: 5", "Fargo 1996: 3", "Alien 1979: 4");
  await app.hasStored(3, 4, 5);

  const other = await visit(t, { context: app.context });
  await other.rate("heat", 1);
  await app.page.bringToFront();
  await app.hasRatings("Heat 1995: 1", "Fargo 1996: 3", "Alien 1979: 4");
  await app.press("Undo");
  await app.sees(/Undone: Fargo: 3 stars/);
  await app.press("Undo");
  await app.hasRatings("Heat 1995: 1", "Alien 1979: 2");
  await app.hasStored(1, 2);
  for (const step of [/^Alien: 4/, /^Fargo: 3/]) {
    await app.press("Redo");
    await app.sees(step, ".notice");
  }
  const { x, y } = await (await app.control("Undo")).clickablePoint();
  await app.page.mouse.click(x, y, { count: 2 });
  await app.hasRatings("Heat 1995: 1", "Alien 1979: 4");

  await t.test("and dismissed films come back one by one", async () => {
    for (const title of ["Babe", "Psycho"])
      await app.picksAfter(() => app.press(`Dismiss ${title}`));
    await app.press("2 dismissed or seen");
    const picks = await app.picksAfter(() => app.press("Bring back Babe"));
    assert.ok(picks.includes("Babe 1995") && !picks.includes("Psycho 1960"), picks.join());
  });
});

test("on a phone, nothing that matters needs a mouse or more room", async (t) => {
  const app = await visit(t, { hash, prepare: onPhone });
  const tap = async (control) => {
    const { x, y } = await centerOf(await control);
    await app.page.touchscreen.tap(x, y);
  };
  await app.picksAfter(() => tap(app.control("5 stars", PICKS)));
  const [rated] = await app.texts(`${named("Rated")} .title`);

  await t.test("a tap on a strip names its film", async () => {
    await app.go("Why");
    const strip = await app.page.waitForSelector(".strip.like.result svg");
    await centerOf(strip);
    const { x, y, height } = await strip.boundingBox();
    await app.page.touchscreen.tap(x + 8, y + height / 2);
    const expected = `${rated.replace(/ \d{4}$/, "")}: You liked it; they liked it.`;
    await app.until(() => app.texts(".readout"), [expected]);
  });

  await t.test("every member's prediction is in view", async () => {
    await app.go("Data");
    for (const name of ["Grandmother Josephine", "Bartholomew", "Zoe"]) {
      await app.type("New profile’s name", `${name}\n`);
    }
    await app.go("For you");
    await tap(app.control("Together"));
    await app.sees(/for Zoe/, ".reason");
    const isCut = (node) =>
      node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight;
    assert.equal(await app.page.$eval(".reason", isCut), false);
  });

  await t.test("two lists stand side by side, row for row", async () => {
    await tap(app.control("Compare two methods"));
    await app.sees(/for Zoe/, named("Comparison"));
    const boxes = (list) =>
      app.page.$$eval(`${named(list)} li`, (rows) =>
        rows.map((row) => row.getBoundingClientRect().toJSON()),
      );
    const [left, right] = [await boxes("Recommendations"), await boxes("Comparison")];
    assert.equal(right.length, 10);
    assert.deepEqual(
      left.map(({ top }) => top),
      right.map(({ top }) => top),
    );
    assert.ok(left[0].right <= right[0].left && right[0].right <= 375);
  });
});
