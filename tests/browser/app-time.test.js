// More like one film, and replayed histories, against the package.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadRatings, Recommender } from "ejnr";
import { audit } from "../support/access.js";
import { named, visits } from "../support/app.js";
import { importFromApp } from "../support/app-modules.js";
import { dataPath, needs } from "../support/data.js";

const visit = visits();
const { readable } = await importFromApp("lib/titles.ts");

test("on MovieLens 100K", needs("ml-100k"), async (t) => {
  const app = await visit(t, { hash: "#/for-you?data=ml-100k" });
  const ratings = await loadRatings(dataPath("ml-100k"));
  const exclude = ratings.duplicateItems().flatMap((ids) => ids.slice(1));
  const titleOf = (id) => {
    const { title, year } = ratings.item(id);
    return `${readable(title, year)} ${year}`;
  };
  const titles = (list) => () => app.texts(`${named(list)} .title`);

  await t.test("any title asks for more like it, within the filters", async () => {
    const model = await Recommender.fit(ratings);
    const like = (include) =>
      model.similarItems("1", { include, exclude }).map(({ id }) => titleOf(id));
    const picks = await app.picks();
    await app.type("Search titles", "toy story");
    await app.press("More like Toy Story 1995", named("Search results"));
    await app.until(titles("More like it"), like());
    assert.deepEqual(await app.texts("h2:focus"), ["More like Toy Story"]);
    assert.equal(new URL(app.page.url()).hash, "#/for-you?data=ml-100k");
    await audit(app);

    await app.select("Genre", "Western");
    const westerns = ratings.catalog().filter(({ genres }) => genres.includes("Western"));
    await app.until(titles("More like it"), like(westerns.map(({ id }) => id)));
    await app.select("Genre", "");
    await app.press("Back to the picks");
    await app.until(() => app.picks(), picks);
  });

  await t.test("a replay's picks know only the history so far", async () => {
    await app.go("Replay");
    await app.type("User’s id", "2\n");
    const model = await Recommender.fit(ratings.without(["2"]));
    const history = ratings.historyOf("2");
    const times = [...new Set(history.map(({ time }) => +time))];
    const check = async (known) => {
      await app.sees(new RegExp(`After step ${known} of ${times.length},`));
      const past = history.filter(({ time }) => time < times[known]);
      const picks = model.recommend(past, { exclude }).map(({ item }) => titleOf(item));
      await app.until(titles("The picks"), picks);
      assert.equal((await titles("So far, the latest first")())[0], titleOf(past.at(-1).item));
      const [count, hits] = (await app.texts(".score"))[0].match(/\d+/g).map(Number);
      const next = history.slice(past.length, past.length + count).map(({ item }) => titleOf(item));
      const shown = await titles("What really came next")();
      assert.equal(shown.filter((title) => next.includes(title)).length, Math.min(count, 10));
      assert.ok(count >= 5);
      assert.equal(hits, picks.filter((title) => next.includes(title)).length);
    };
    const start = Math.floor((2 * times.length) / 3);
    await check(start);
    await (await app.page.$("[type=range]")).press("Home");
    await check(1);
    await app.press("Later");
    await check(2);

    const stops = times.slice(1).map((now) => history.filter(({ time }) => time < now));
    const found = stops.flatMap((past) => {
      // Five events, and the rest of the last one's step.
      const until = (history[past.length + 4] ?? history.at(-1)).time;
      const next = history.slice(past.length).filter(({ time }) => time <= until);
      return model
        .recommend(past, { exclude })
        .filter((pick) => next.some(({ item }) => item === pick.item));
    });
    await app.sees(
      new RegExp(`Over ${stops.length} stops along this history, the picks had ${found.length} `),
    );

    await (await app.page.$(`${named("The picks")} summary`)).press("Enter");
    await app.sees(/What tends to come next ?Others liked it soon after/, "[open]");
    await audit(app);
    await app.type("User’s id", "nobody\n");
    await app.sees(/nobody.*Try another id/, "[role=alert]");
  });

  await t.test("data with no times says so", async () => {
    await app.openDataset("Generated data");
    await app.go("Replay");
    await app.sees(/Generated data does not say when/);
  });
});
