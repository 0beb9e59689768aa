// Files that are no dataset, or that cannot be read without an answer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { strToU8, zipSync } from "fflate";
import { filmClub, named, scratchFile, visits } from "../support/app.js";

const visit = visits();
const hash = "#/data?data=generated";

/** Forty people with three of six items each. `row` writes one of their events. */
const table = (header, row) =>
  [
    header,
    ...Array.from({ length: 120 }, (_, n) =>
      row(`u${Math.floor(n / 3)}`, `i${(n + (n >> 3)) % 6}`, n),
    ),
  ].join("\n");

const AMBIGUOUS = {
  "dates.csv": table("user,item,date", (user, item) => `${user},${item},02/01/2024`),
  "stray.csv": table(
    "user,item,rating",
    (user, item, n) => `${user},${item},${n === 119 ? 99 : 1 + (n % 5)}`,
  ),
  "seasons.csv": table("user,item,time", (user, item) => `${user},${item},spring`),
  "barcodes.csv": "user,item\nann,9.78014E+12\nann,tea\nben,tea\n",
  "words.csv": "anna,green tea\nbert,jam\nbert,bread\ncarl,jam",
};

test("a preview changes nothing until it is opened", async (t) => {
  const app = await visit(t, { hash });
  const drop = async (files) => {
    const paths = Object.entries(files).map(([name, text]) => scratchFile(name, text));
    await app.upload(".drop-zone", ...paths);
  };
  const dropAmbiguous = (name) => drop({ [name]: AMBIGUOUS[name] });

  await t.test("a to-do list and an address book are called useless", async () => {
    for (const [name, text] of Object.entries({
      "todo.csv": "Buy milk,today\nCall the bank,today\nWater plants,tomorrow\n",
      "contacts.csv":
        "Email,Title,Phone\nann@example.com,Dr,555 0100\nbob@example.com,Mr,555 0101\n",
    })) {
      await drop({ [name]: text });
      await app.sees(new RegExp(`How ${name}.*nothing to learn here`), ".preview");
    }
    await app.press("Discard");
    assert.deepEqual(await app.texts(".preview"), []);
    assert.ok(await app.page.$(".drop-zone :focus"));
  });

  await t.test("a question is answered with a button", async () => {
    await dropAmbiguous("dates.csv");
    await app.press("The day comes first");
    await app.sees(/runs from Jan 2, 2024/, ".preview");
    await app.press("Start over");
    await app.press("The month comes first");
    await app.sees(/runs from Feb 1, 2024/, ".preview");

    await dropAmbiguous("stray.csv");
    await app.press("Leave such rows out");
    await app.sees(/Scale1 to 5.*1 row was left out/, ".preview");
    await app.press("Start over");
    await app.press("It is a rating");
    await app.sees(/Scale1 to 99/, ".preview");
  });

  await t.test("a column can be changed, or left unread", async () => {
    await dropAmbiguous("seasons.csv");
    await app.sees(/"spring".*is no time/, ".failure");
    await app.select("Time", "false");
    await app.sees(/Customers40Products6/, ".preview");
    await app.select("Person", "1");
    await app.select("Item", "0");
    await app.select("The rows are", "likes");
    await app.sees(/People6Items40/, ".preview");
  });

  await t.test("a header in another script is asked about, and not blamed", async () => {
    await drop({ "注文.csv": "顧客,商品,場所\n山田,緑茶,東京\n山田,米,東京\n佐藤,緑茶,大阪\n" });
    await app.sees(/How 注文.*Which column holds the person/, ".preview");
    await app.select("Person", "0");
    await app.select("Item", "1");
    await app.sees(/Not read 場所.*Customers2Products2/, ".preview");
  });

  await t.test("foreign titles may come in the same drop", async () => {
    await drop({
      "ventes.csv": table("Acheteur;Produit", (user, item) => `${user};${item}`),
      "noms.csv": "Réf;Libellé\ni0;Thé vert\ni1;Café",
    });
    await app.sees(/How ventes.*Which column/, ".preview");
    await app.select("Person", "0");
    await app.select("Item", "1");
    await app.press("Read noms.csv as titles");
    await app.select("Item’s id", "0");
    await app.select("Its title", "1");
    await app.sees(/2 of 6 items have a title, such as “Thé vert” and “Café”/);
  });

  assert.deepEqual(await app.texts(".current-data"), ["Generated data"]);
  assert.deepEqual(await app.stored("datasets"), []);

  await t.test("Letterboxd's and IMDb's exports go to the importer", async () => {
    await app.drop("club.csv", ...filmClub());
    const ratings =
      "Date,Name,Year,Letterboxd URI,Rating\n2024-01-05,Fargo,1996,https://boxd.it/a,3.5\n";
    const account = {
      "profile.csv": "Date Joined,Username,Given Name\n2020-01-01,ann,Ann\n",
      "ratings.csv": ratings,
    };
    const packed = Object.entries(account).map(([name, text]) => [name, strToU8(text)]);
    await drop({ "letterboxd.zip": zipSync(Object.fromEntries(packed)) });
    await app.hasStored(3.5);
    await drop({
      "imdb.csv": "Const,Your Rating,Title,Title Type,Year\ntt0112697,10,Clueless,Movie,1995\n",
    });
    await app.hasStored(3.5, 5);
    await drop({ "mine.csv": "Title,Year,Rating\nHeat,1995,2\n" });
    await app.press("Import these as my own ratings");
    await app.sees(/Matched 1 film/, ".preview");
    await app.go("For you");
    await app.hasRatings("Heat 1995: 2", "Clueless 1995: 5", "Fargo 1996: 3.5");
  });
});

test("files that version 0.1 saved still open, where the engine would now ask", async (t) => {
  const app = await visit(t, { hash });
  const save = (texts) =>
    new Promise((resolve) => {
      indexedDB.open("ejnr").onsuccess = ({ target: { result: db } }) => {
        const transaction = db.transaction("datasets", "readwrite");
        for (const [id, text] of Object.entries(texts)) {
          transaction.objectStore("datasets").put({ id, title: id, files: [new File([text], id)] });
        }
        transaction.oncomplete = () => resolve(db.close());
      };
    });
  await app.page.evaluate(save, AMBIGUOUS);
  await app.page.reload();
  for (const [name, facts] of Object.entries({
    "dates.csv": /Rows120Customers40/,
    "stray.csv": /People40.*Scale1 to 99/,
    "seasons.csv": /Rows120Customers40/,
    "barcodes.csv": /Rows3Customers2/,
    "words.csv": /Rows4Customers3/,
  })) {
    await app.openDataset(name);
    await app.sees(facts, ".facts");
  }
  await app.go("For you");
  assert.deepEqual((await app.texts(`${named("Suggestions to add")} .title`)).sort(), [
    "bread",
    "green tea",
    "jam",
  ]);
});
