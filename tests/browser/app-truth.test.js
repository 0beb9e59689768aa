// What the app says is checked against the package, or against another part of the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadRatings, Recommender } from "ejnr";
import { filmClub, named, PICKS, scratchFile, visits } from "../support/app.js";
import { importFromApp } from "../support/app-modules.js";
import { dataPath, needs } from "../support/data.js";

const visit = visits();
const hash = "#/for-you?data=generated";
const numbers = (texts) => texts.map(Number.parseFloat);
const withoutYear = (title) => title.replace(/ \d{4}$/, "");
const spreadsheet = (...rows) => ["Title,Year,Rating", ...rows].join("\n");

test(
  "a film is named as a reason only if the pick falls without it",
  needs("ml-latest-small"),
  async (t) => {
    const given = [
      ["2571", "The Matrix", 1999, 5],
      ["1", "Toy Story", 1995, 5],
      ["296", "Pulp Fiction", 1994, 4],
      ["4993", "The Lord of the Rings: The Fellowship of the Ring", 2001, 5],
    ];
    const app = await visit(t, { hash: "#/for-you?data=ml-latest-small" });
    await app.picksAfter(() => app.importExport(spreadsheet(...given.map((row) => row.slice(1)))));
    await app.sees(/./, `${PICKS}:last-child .reason`);
    const reasons = await app.texts(".reason");

    const ratings = await loadRatings(dataPath("ml-latest-small"));
    const model = await Recommender.fit(ratings);
    const listWithout = (left) => {
      const profile = given
        .filter(([id]) => id !== left)
        .map(([item, , , rating]) => ({ item, rating }));
      const exclude = [...ratings.duplicateItems().flatMap((ids) => ids.slice(1)), left ?? "none"];
      return model.recommend(profile, { exclude }).map(({ item }) => item);
    };
    const claims = listWithout().flatMap((item, place) =>
      given.filter(([, title]) => reasons[place].includes(title)).map(([id]) => [id, item, place]),
    );
    assert.ok(
      claims.length > 0 && reasons.some((reason) => !/^Because/.test(reason)),
      reasons.join(),
    );
    for (const [id, item, place] of claims)
      assert.ok(!listWithout(id).includes(item), reasons[place]);

    assert.doesNotMatch((await app.texts(".forecast")).join(), /%/);
    await app.go("Why");
    await app.sees(/no probability/);
  },
);

test("a group's pick is explained as the group's", async (t) => {
  const app = await visit(t, { hash });
  for (const [name, stars] of [
    ["Ann", "5 stars"],
    ["Bob", "1 star"],
  ]) {
    await app.press("Together");
    await app.type("New profile’s name", `${name}\n`);
    await app.sees(/Popular, until you rate one/);
    await app.picksAfter(() => app.press(stars, named("Suggestions to rate")));
  }
  await app.press("Together");
  await app.sees(/for Bob/, ".reason");
  await app.press("Bob", named("Group"));
  await app.sees(/^[\d.]+ for You and [\d.]+ for Ann$/, ".reason");

  const picks = await app.picksAfter(() => app.select("What makes a good pick", "least-misery"));
  const lowest = (await app.texts(".reason")).map((line) =>
    Math.min(...numbers(line.match(/[\d.]+/g))),
  );
  assert.deepEqual(
    lowest,
    lowest.toSorted((a, b) => b - a),
    "the least hated comes first",
  );

  await app.page.reload();
  await app.until(() => app.picks(), picks);
  assert.equal(await (await app.control("Bob")).evaluate((box) => box.checked), false);

  await app.press(`Why ${withoutYear(picks[2])}?`);
  await app.sees(
    new RegExp(`No\\. 3 for all of you.*this one it is ${lowest[2].toFixed(1)} stars`),
  );
  assert.deepEqual(await app.texts(`${named("Each member’s view")} tbody th`), ["You", "Ann"]);
  assert.doesNotMatch((await app.texts("article"))[0], /Bob/);
});

test("a reload keeps Why's film, and Back the scroll position", async (t) => {
  const app = await visit(t, { hash: `${hash}&compare=yes` });
  await app.picksAfter(() => app.press("5 stars", PICKS));
  await app.sees(/similar taste/, named("Comparison"));
  const link = await app.page.$(`${named("Comparison")} li:last-child a`);
  await link.scrollIntoView();
  const scroll = () => app.page.evaluate(() => Math.round(scrollY));
  const [heading, position] = [await link.evaluate((a) => a.ariaLabel), await scroll()];
  assert.ok(position > 300);

  await link.click();
  await app.until(() => app.texts("h1"), [heading]);
  await app.until(scroll, 0);
  await app.page.reload();
  await app.sees(/EJNR =/);
  assert.deepEqual(await app.texts("h1"), [heading]);

  await app.page.evaluate(() => history.back());
  await app.until(scroll, position);
});

test("in someone's shoes, each method's guesses are named, and nobody has no picks", async (t) => {
  const app = await visit(t, { hash: `${hash}&for=user&compare=yes` });
  await app.sees(/Blend misses by [\d.]+ stars on average, and Similar people by [\d.]+/);
  const columns = await app.texts(`${named("Held-out ratings")} thead th`);
  assert.deepEqual(columns, ["Held out", "Blend", "Similar people", "Truth"]);

  await app.type("User’s id", "nobody\n");
  await app.sees(/Choose a user/);
  assert.deepEqual(await app.picks(), []);
  await app.go("Why");
  await app.sees(/nobody.*Choose another user/, "[role=alert]");
});

test("the formula adds up with a film that nobody rated, and notices end with their subject", async (t) => {
  const app = await visit(t, { hash: "#/data?data=generated" });
  await app.upload(".spread", scratchFile("broken.json", "{"));
  await app.sees(/could not be imported/, ".problem");
  await app.drop("club.csv", ...filmClub());
  await app.sees(/The shape of club/);
  assert.deepEqual(await app.texts(".notice"), []);

  await app.go("For you");
  await app.importExport(spreadsheet("Alien,1979,5", "Fargo,1996,4", "Vertigo,1958,5"));
  await app.hasStored(4, 5, 5);
  await app.press("Undo");
  await app.until(() => app.texts(".yours [role=status]"), []);

  await app.picksAfter(() => app.importExport(spreadsheet("Fargo,1996,5", "Vertigo,1958,5")));
  await app.go("Why");
  assert.deepEqual(await app.texts(".notice"), []);
  const [likes, dislikes, union, ejnr] = numbers(
    (await app.sees(/EJNR/, ".formula")).match(/[\d.]+/g),
  );
  assert.equal(ejnr, Number(((likes + dislikes) / union).toPrecision(3)));
  await app.sees(/Left out: 1 film that nobody else has rated/);
});

test("a kind of term that the app has no words for still counts", async () => {
  const { byKind, ownVotes } = await importFromApp("lib/parts.ts");
  const parts = [
    { kind: "same-director", id: "7", value: 2 },
    { kind: "item", id: "7", value: 1 },
    { kind: "neighbor", id: "7", value: 4 },
  ];
  const { label, value } = byKind(parts).at(-1);
  assert.deepEqual([label, value], ["Other evidence: same director", 2]);
  assert.deepEqual([...ownVotes(parts)], [["7", 3]]);
});
