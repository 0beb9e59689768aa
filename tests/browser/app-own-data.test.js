// From a dropped file to its picks and its published model.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { evaluate, loadRatings, Recommender } from "ejnr";
import { audit } from "../support/access.js";
import { named, PICKS, scratchFile, visits } from "../support/app.js";
import { dataPath, needs } from "../support/data.js";

const visit = visits();
const hash = "#/data?data=generated";
const RETAIL = "online-retail/orders.csv.gz";
const AsyncFunction = (async () => {}).constructor;

/** Opens Data, and from then on notes the requests of the page and of its workers. */
async function watchedVisit(t) {
  const requests = [];
  const prepare = (page) => page.on("request", (request) => requests.push(request.url()));
  const app = await visit(t, { hash, prepare });
  await app.page.waitForSelector(".chart svg");
  await app.page.waitForNetworkIdle();
  assert.ok(
    requests.some((url) => url.endsWith(".wasm")),
    "the worker's requests are seen",
  );
  requests.length = 0;
  return Object.assign(app, { requests });
}

const facts = (app) => app.texts(".preview .facts div");
const roles = (app) => app.texts(".preview > .first-rows th");

async function addToBasket(app, title) {
  await app.type("Search titles", title);
  return app.picksAfter(() => app.press(`Add ${title}`, named("Search results")));
}

async function speaksOfProducts(app) {
  assert.equal(await app.page.$(".star"), null);
  assert.doesNotMatch((await app.texts("main"))[0], /\b(rat(e|ed|ings?)|stars?|films?|Item)\b/);
}

/** Downloads the file and runs the page's own lines on it, which must give the page's picks. */
async function servedModel(app) {
  await app.page.waitForSelector(`${named("The file’s picks")} li`);
  const { path } = await app.download("Download model.ejnr");
  const [first, ...lines] = (await app.texts("pre"))[0].split("\n");
  assert.equal(first, 'import { Recommender } from "ejnr";');
  const run = new AsyncFunction(
    "Recommender",
    "fetch",
    `${lines.join("\n")} return { model, picks };`,
  );
  const { model, picks } = await run(Recommender, async (name) => {
    assert.ok(path.endsWith(name));
    return new Response(readFileSync(path));
  });
  assert.deepEqual(
    picks.slice(0, 6).map(({ item }) => model.item(item)?.title),
    await app.texts(`${named("The file’s picks")} .title`),
  );
  return { model, bytes: readFileSync(path) };
}

/** A made-up German shop as Excel saves it. Each customer keeps to one of its shelves. */
function germanShop() {
  const shelves = {
    Kaffee: ["Espressobohnen", "Mühle", "Milchkännchen", "Tamper"],
    Tee: ["Sencha", "Sieb", "Kandis", "Stövchen"],
    Backen: ["Mehl", "Hefe", "Gärkorb", "Teigschaber"],
  };
  const products = Object.entries(shelves).flatMap(([shelf, names]) =>
    names.map((name) => [name, shelf]),
  );
  const orders = ["Kunde;Artikel;Menge"];
  for (let n = 0; n < 900; n++) {
    for (let at = 0; at < 4; at++) {
      if (at !== n % 5) orders.push(`K${n};A${4 * (n % 3) + at};${1 + ((n + at) % 3)}`);
    }
  }
  const list = ["Nr;Bezeichnung;Gruppe", ...products.map((row, at) => `A${at};${row.join(";")}`)];
  const save = (name, rows) => scratchFile(name, Buffer.from(rows.join("\r\n"), "latin1"));
  return [save("bestellungen.csv", orders), save("artikel.csv", list)];
}

test("a German CSV goes from drop to basket picks to a model, with no request", async (t) => {
  const app = await watchedVisit(t);
  const [orders, list] = germanShop();
  await app.upload(".drop-zone", orders);
  await app.sees(/Which column holds the person/, ".preview");
  assert.deepEqual(await app.texts(".first-rows tbody tr:first-child td"), ["K0", "A1", "2"]);
  await app.select("Person", "0");
  await app.select("Item", "1");
  assert.doesNotMatch(await app.sees(/"Menge" may hold/, ".failure"), /columns\.|option/);
  await app.select("Quantity", "2");
  await app.until(() => facts(app), ["Rows2,880", "Customers900", "Products12", "Density27%"]);
  assert.deepEqual(await roles(app), ["Person Kunde", "Item Artikel", "Quantity Menge"]);
  assert.deepEqual(await app.texts(".current-data"), ["Generated data"]);
  await app.openPreviewed("bestellungen.csv");
  await app.go("For you");
  assert.ok((await app.picks()).includes("A1"));

  await app.go("Data");
  await app.press("Edit bestellungen.csv");
  await app.upload(".titles", list);
  await app.sees(/Which columns are the id and the title/, ".failure");
  for (const [at, name] of ["Item’s id", "Its title", "Its category"].entries()) {
    await app.select(name, String(at));
  }
  await app.sees(/12 of 12 items have a title/);
  await audit(app);
  await app.openPreviewed("bestellungen.csv");
  await app.go("For you");
  await app.sees(/Fill a basket/, "h1");
  const picks = await addToBasket(app, "Espressobohnen");
  assert.deepEqual(picks.slice(0, 3).sort(), ["Milchkännchen", "Mühle", "Tamper"]);
  await app.sees(/Bought by 180 customers with similar taste/, PICKS);
  await speaksOfProducts(app);
  await audit(app);

  await app.go("Why");
  await app.sees(/Shares Kaffee with Espressobohnen/, named("Score"));
  await app.sees(/both bought/, ".formula");
  await speaksOfProducts(app);

  await app.go("Publish");
  const { model } = await servedModel(app);
  assert.deepEqual(model.published.guarantee, { epsilon: 8, delta: 1e-7 });
  assert.deepEqual(model.item("A1").genres, ["Kaffee"]);
  assert.deepEqual(app.requests, []);

  await t.test("its columns, titles and basket outlive a reload", async () => {
    await app.go("For you");
    await app.page.reload();
    await app.until(() => app.picks(), picks);
    assert.equal((await app.stored("datasets")).length, 1);
  });
  await t.test("in someone's shoes and together, there are no stars either", async () => {
    await app.press("Together");
    await app.sees(/customers bought it/, ".reason");
    await speaksOfProducts(app);
    await app.press("In someone’s shoes");
    await app.sees(/Too few to hide/);
    await speaksOfProducts(app);
  });
  await t.test("and nothing of the titles outlives its removal", async () => {
    await app.openDataset("Generated data");
    await app.press("Remove bestellungen.csv");
    const mentions = async () => /Mühle|titles/.test(JSON.stringify(await app.stored("datasets")));
    await app.until(mentions, false);
  });
});

test("so does the Online Retail export", needs(RETAIL), async (t) => {
  const app = await watchedVisit(t);
  await app.upload(".drop-zone", dataPath(RETAIL));
  await app.sees(/135,080 rows name nobody.*10,624 returns/, ".preview");
  assert.deepEqual((await facts(app)).slice(0, 4), [
    "Rows541,909",
    "Customers6,518",
    "Products3,937",
    "Orders20,532",
  ]);
  assert.deepEqual((await roles(app)).slice(0, 6), [
    "Order InvoiceNo",
    "Item StockCode",
    "Title Description",
    "Quantity Quantity",
    "Time InvoiceDate",
    "Not read UnitPrice",
  ]);
  await app.openPreviewed("orders.csv.gz");

  await app.go("For you");
  const picks = await addToBasket(app, "GREEN REGENCY TEACUP AND SAUCER");
  assert.ok(picks.slice(0, 3).includes("PINK REGENCY TEACUP AND SAUCER"), picks.join());
  await speaksOfProducts(app);
  await app.go("Why");
  await app.sees(/Others ordered it with GREEN REGENCY.*popular now than it used/, named("Score"));

  await app.go("Publish");
  const { model, bytes } = await servedModel(app);
  assert.equal(model.published.guarantee.epsilon, 8);
  assert.match(model.item(model.recommend([{ item: "22697" }])[0].item).title, /REGENCY/);
  await app.sees(new RegExp(`leaves out ${(3937 - model.published.items).toLocaleString("en")} `));

  const scores = () => app.texts(`${named("Quality on held-out data")} .measured`);
  await t.test("its quality is what the package measures, and follows epsilon", async () => {
    const { results } = await evaluate(await loadRatings(dataPath(RETAIL)), {
      methods: [{ method: "trending" }, {}],
      split: { type: "basket", given: 1 },
      sample: 1000,
    });
    await app.sees(/The file keeps \d+%/, ".verdict");
    const [popular, published, full] = await scores();
    assert.deepEqual(
      [popular, full],
      results.map(({ ndcg }) => ndcg.toFixed(3)),
    );
    assert.ok(+popular < +published && +published < +full, published);

    const slider = await app.control("Epsilon");
    for (let stop = 0; stop < 3; stop++) await slider.press("ArrowLeft");
    await app.sees(/epsilon\s1\d+%0\.\d/, "tr");
    assert.ok(+(await scores())[1] < +published);
    await app.sees(/at epsilon 1 and/, ".terms");
    for (let stop = 0; stop < 3; stop++) await slider.press("ArrowRight");
    await app.sees(/at epsilon 8 and/, ".terms");
    const again = await app.download("Download model.ejnr");
    assert.ok(bytes.equals(readFileSync(again.path)), "a second download is the same release");
  });

  await t.test("a made-up customer shows in exact files, and not in private ones", async () => {
    await app.press("Add a made-up customer");
    await app.sees(/^Exact.*5 highest bars, 5 are theirs/, ".difference p");
    // By chance alone, all five are right once in five million.
    await app.sees(/^Private.*5 highest bars, [0-4] (is|are) theirs/, ".difference p");
    await app.until(async () => (await app.page.$$(".difference svg")).length, 2);
    await audit(app);
  });
  assert.deepEqual(app.requests, []);

  await t.test("a replay brings back what was bought before, if it may", async () => {
    await app.go("Replay");
    await app.sees(/may be due again/, `${named("The picks")} summary`);
    await app.press("Allow repeats");
    await app.until(async () => /due again/.test(await app.texts(named("The picks"))), false);
    await speaksOfProducts(app);
  });
});
