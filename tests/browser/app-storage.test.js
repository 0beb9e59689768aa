import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { named, scratchFile, visits } from "../support/app.js";
import { needs, zipOf } from "../support/data.js";

const visit = visits();
const hash = "#/for-you?data=ml-100k";
const fixture = (name) => fileURLToPath(new URL(`../fixtures/app/${name}`, import.meta.url));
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
  await app.sees(/You \(2\)1 rating/, named("Profiles"));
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
  await app.sees(/broken\.csv.*line 3.*four/, "[role=alert]");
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

test(
  "full storage is reported until there is room, and then all is saved",
  needs("ml-100k"),
  async (t) => {
    let setQuota;
    const prepare = async (page, url) => {
      const session = await page.createCDPSession();
      const { origin } = new URL(url);
      setQuota = (quotaSize) =>
        session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize });
      await setQuota(1e6);
    };
    const app = await visit(t, { hash: "#/data", prepare });
    await app.drop("MovieLens 100K", await zipOf("ml-100k"));
    await app.sees(/storage is full/, "[role=alert]");
    await app.sees(/The shape of MovieLens 100K/);
    await app.sees(/MovieLens 100KNot saved/, named("Datasets"));

    await setQuota(1e9);
    await app.type("New profile’s name", "Ann\n");
    await app.sees(/MovieLens 100KSaved on this device/, named("Datasets"));
    await app.until(() => app.texts(".problem"), []);
    assert.equal((await app.stored("datasets")).length, 1);
  },
);

test("ratings outlive a closed connection and a deleted database", async (t) => {
  const watch = () => {
    const { transaction } = IDBDatabase.prototype;
    globalThis.connections = new Set();
    IDBDatabase.prototype.transaction = function (...args) {
      globalThis.connections.add(this);
      return transaction.apply(this, args);
    };
    globalThis.requests = 0;
    StorageManager.prototype.persist = async () => ++globalThis.requests > 0;
  };
  const app = await visit(t, { prepare: (page) => page.evaluateOnNewDocument(watch) });
  const rate = (stars) => app.picksAfter(() => app.press(stars, named("Recommendations")));
  const requests = () => app.page.evaluate(() => globalThis.requests);
  await app.go("Data");
  await app.sees(/has not promised to keep/);
  assert.equal(await requests(), 0, "nothing is asked before there is something to keep");
  await app.go("For you");
  await rate("5 stars");
  await app.hasStored(5);

  await app.page.evaluate(() => [...globalThis.connections].map((db) => db.close()));
  await rate("4 stars");
  await app.hasStored(4, 5);

  const session = await app.page.createCDPSession();
  const { origin } = new URL(app.page.url());
  await session.send("Storage.clearDataForOrigin", { origin, storageTypes: "indexeddb" });
  await rate("3 stars");
  await app.page.waitForFunction(async () => (await indexedDB.databases()).length > 0);
  await app.hasStored(3, 4, 5);
  assert.deepEqual(await app.texts(".problem"), []);

  assert.equal(await requests(), 1);
  await app.go("Data");
  await app.sees(/has promised to keep/);
});

// Both fixtures are what version 0.1 wrote, in Chromium, for two small made-up datasets.
test("what version 0.1 stored opens whole", async (t) => {
  const stores = JSON.parse(readFileSync(fixture("database-1.json"), "utf8"));
  const fill = (stores) =>
    new Promise((resolve) => {
      const request = indexedDB.open("ejnr", 1);
      request.onupgradeneeded = () => {
        for (const [name, rows] of Object.entries(stores)) {
          const store = request.result.createObjectStore(name, { keyPath: "id" });
          for (const row of rows) {
            if (row.files)
              row.files = row.files.map((file) => new File([file.text], file.name, file));
            store.put(row);
          }
        }
      };
      request.onsuccess = () => resolve(request.result.close());
    });
  const prepare = async (page, url) => {
    await page.goto(`${url}icon.svg`);
    await page.evaluate(fill, stores);
  };
  const app = await visit(t, { prepare });
  const seesYou = async () => {
    // The series Clueless, with its one star, is among those that are kept.
    await app.hasRatings("Clueless 1995: 5", "Fargo 1996: 3.5", "The Godfather 1972: 5");
    await app.sees(/3 ratings with no match in club\.csv/);
    assert.deepEqual(await app.texts(`${named("Dismissed")} .title`), ["Heat 1995"]);
  };
  await seesYou();
  assert.deepEqual(await app.texts(".asking option"), ["You", "Ann", "Ann (2)"]);
  await app.select("Profile", stores.profiles[0].id);
  await app.hasRatings("Babe 1995: 4");
  await app.select("Profile", stores.profiles[1].id);
  await app.hasRatings("Alien 1979: 2");

  await app.go("Data");
  await app.upload(".spread", fixture("profile-1.ejnr.json"));
  await app.sees(/You \(2\)6 ratings/, named("Profiles"));
  await app.go("For you");
  await seesYou();

  await app.openDataset("shop.csv");
  await app.go("For you");
  await app.hasRatings("Item 2: 4");
  await app.drop(
    "newer.csv",
    scratchFile("newer.csv", `${stores.datasets[0].files[0].text}7,5,3\n`),
  );
  await app.go("For you");
  await app.hasRatings("Item 2: 4");
});
