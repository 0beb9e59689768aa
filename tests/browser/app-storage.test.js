import assert from "node:assert/strict";
import { test } from "node:test";
import { named, scratchFile, visits } from "../support/app.js";
import { needs, zipOf } from "../support/data.js";

const visit = visits();
const hash = "#/for-you?data=ml-100k";
const rated = (app) => app.texts(`${named("Rated")} .title`);

test("two tabs keep each other's ratings", needs("ml-100k"), async (t) => {
  const first = await visit(t, { hash });
  const second = await visit(t, { hash, context: first.context });
  await second.rate("fargo", 4);
  await first.page.bringToFront();
  await first.rate("babe", 5);
  await second.page.bringToFront();
  await second.sees(/Babe.*Fargo/, named("Rated"));
  await second.page.reload();
  await second.sees(/Babe.*Fargo/, named("Rated"));
});

test("a rating follows its film between datasets", needs("ml-100k", "ml-1m"), async (t) => {
  // Star Wars is 50 in ML-100K and 260 in ML-1M, where 50 is The Usual Suspects. Fargo is 100 and 608.
  const app = await visit(t, { hash });
  await app.rate("star wars", 5);
  await app.rate("fargo", 2);
  await app.openDataset("MovieLens 1M");
  await app.go("For you");
  await app.sees(/Fargo/, named("Rated"));
  assert.match((await rated(app)).join(), /^Fargo 1996,Star Wars.* 1977$/);

  await app.rate("matrix", 5);
  await app.openDataset("MovieLens 100K");
  await app.go("For you");
  await app.sees(/1 rating with no match in MovieLens 100K/);
  assert.deepEqual(await rated(app), ["Fargo 1996", "Star Wars 1977"]);

  await app.openDataset("MovieLens 1M");
  await app.go("For you");
  await app.sees(/Matrix.*Fargo.*Star Wars/, named("Rated"));
});

test("a profile can be exported, erased and imported", async (t) => {
  const app = await visit(t);
  const picks = await app.picksAfter(() => app.press("5 stars", named("Recommendations")));
  await app.go("Data");
  const { path } = await app.download("Export You");
  await app.press("Erase You");
  await app.sees(/You0 ratings/, named("Profiles"));

  await app.upload(
    ".spread",
    scratchFile("other.json", '{"format":"ejnr-profile-1","name":"x","marks":[1]}'),
  );
  await app.sees(/other\.json could not be imported/);
  await app.upload(".spread", path);
  await app.sees(/You1 rating/, named("Profiles"));
  await app.go("For you");
  assert.deepEqual(await app.picks(), picks);
});

test("a failed load leaves the data in place", async (t) => {
  const app = await visit(t);
  const picks = await app.picks();
  await app.go("Data");
  await app.upload(
    ".drop-zone",
    scratchFile("broken.csv", "userId,movieId,rating\n1,2,4\n1,3,four\n"),
  );
  await app.sees(/broken\.csv could not be opened.*line 3/, "[role=alert]");
  await app.go("For you");
  assert.deepEqual(await app.picks(), picks);
});

test("blocked storage is reported, and the page still works", async (t) => {
  const refuse = () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  };
  const app = await visit(t, { prepare: (page) => page.evaluateOnNewDocument(refuse) });
  await app.sees(/blocking storage/, "[role=alert]");
  await app.picksAfter(() => app.press("5 stars", named("Recommendations")));
});

test("full storage is reported", needs("ml-100k"), async (t) => {
  const prepare = async (page, url) => {
    const session = await page.createCDPSession();
    await session.send("Storage.overrideQuotaForOrigin", {
      origin: new URL(url).origin,
      quotaSize: 1e6,
    });
  };
  const app = await visit(t, { hash: "#/data", prepare });
  await app.upload(".drop-zone", await zipOf("ml-100k"));
  await app.sees(/storage is full/, "[role=alert]");
  await app.sees(/The shape of MovieLens 100K/);
});
