// A rating stays with its film, and keeps its value, whichever dataset is open.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadRatings } from "ejnr";
import { filmClub, named, scratchFile, visits } from "../support/app.js";
import { dataPath, needs, zipOf } from "../support/data.js";

const visit = visits();
const hash = "#/data?data=generated";
const LETTERBOXD = "Date,Name,Year,Letterboxd URI,Rating\n";

/** Twelve people's ratings of items with no titles. Another `shift` gives unrelated ones. */
function table({ top = 5, shift = 0, users = 12, item = (n) => n } = {}) {
  const rows = ["user,item,rating"];
  for (let user = 1; user <= users; user++) {
    for (let n = 1; n <= 6; n++) {
      if ((user + n) % 4) rows.push([user, item(n), 1 + ((user * n + shift) % top)]);
    }
  }
  return rows.join("\n");
}

test("an import keeps its own stars, on any dataset's scale", async (t) => {
  const app = await visit(t, { hash });
  await app.drop("shop.csv", scratchFile("shop.csv", "user,item\nann,tea\nann,jam\nbob,tea\n"));
  await app.upload(
    ".drop-zone",
    scratchFile("ratings.csv", `${LETTERBOXD}2024-01-05,Fargo,1996,,3.5\n`),
  );
  await app.sees(/Matched/, ".preview");
  await app.drop("four.csv", scratchFile("four.csv", `${table({ top: 4 })}\n1,7,0.5`));
  await app.go("For you");
  await app.importExport(`${LETTERBOXD}2024-01-05,Alien,1979,,0.5\n`);
  await app.hasStored(0.5, 3.5);

  await app.drop("club.csv", ...filmClub());
  await app.go("For you");
  await app.hasRatings("Alien 1979: 0.5", "Fargo 1996: 3.5");

  await t.test("and a like gets none, and takes none away", async () => {
    const likes = "Date,Name,Year,Letterboxd URI\n2024-01-05,Fargo,1996,\n2024-01-05,Heat,1995,\n";
    await app.upload(".yours", scratchFile("films.csv", likes));
    await app.hasRatings("Heat 1995: liked", "Alien 1979: 0.5", "Fargo 1996: 3.5");
  });
});

test("a series never rates the film of its name", async (t) => {
  const app = await visit(t, { hash });
  const imdb = "Const,Your Rating,Title,Title Type,Year\n";
  await app.drop("club.csv", ...filmClub());
  await app.go("For you");
  await app.importExport(
    `${imdb}tt0112697,10,Clueless,Movie,1995\ntt0115137,2,Clueless,TV Series,1996\ntt0000001,4,Heat,TV Series,1995\n`,
  );
  await app.sees(/Matched 1 film.*2 not in club/);
  await app.hasStored(1, 2, 5);
  await app.page.reload();
  await app.sees(/2 ratings with no match/);
  await app.hasRatings("Clueless 1995: 5");
});

test("a rating moves to its own film only", needs("ml-1m", "ml-latest-small"), async (t) => {
  const app = await visit(t, { hash: "#/for-you?data=ml-1m" });
  await app.rate("the fear 1995", 1);
  await app.rate("mortal kombat", 2);
  await app.rate("police story 4", 3);
  await app.rate("the wrong trousers", 4);
  await app.openDataset("MovieLens Latest Small");
  await app.go("For you");
  await app.rate("mortal kombat the journey begins", 5);
  await app.sees(/1 rating with no match/);
  const shared = (trousers, story) => [
    `${trousers} 1993: 4`,
    `${story} 1993: 3`,
    "Mortal Kombat 1995: 2",
  ];
  await app.hasRatings(
    "Mortal Kombat: The Journey Begins 1995: 5",
    ...shared("Wallace & Gromit: The Wrong Trousers", "Supercop 2"),
  );

  await app.openDataset("MovieLens 1M");
  await app.go("For you");
  await app.sees(/1 rating with no match/);
  await app.hasRatings(
    ...shared("The Wrong Trousers", "Police Story 4: Project S"),
    "The Fear 1995: 1",
  );
});

test(
  "a film that is listed twice, or in two datasets, is one film",
  needs("ml-100k", "ml-1m"),
  async (t) => {
    const app = await visit(t, { hash: "#/for-you?data=ml-100k" });
    const picks = await app.picksAfter(() => app.rate("chasing amy", 5));
    assert.doesNotMatch(picks.join(), /Chasing Amy/);
    assert.deepEqual(await app.texts(`${named("Search results")} .title`), ["Chasing Amy 1997"]);
    await app.rate("star wars", 2);
    await app.rate("godfather", 4);

    await app.openDataset("MovieLens 1M");
    await app.go("For you");
    await app.rate("star wars 1977", 3);
    await app.hasStored(3, 4, 5);
    await app.openDataset("Generated data");
    const { text } = await app.download("CSV You");
    assert.equal(
      text,
      "Title,Year,Rating\nChasing Amy,1997,5\nThe Godfather,1972,4\nStar Wars,1977,3\n",
    );

    await app.press("Erase You");
    await app.openDataset("MovieLens 100K");
    await app.go("For you");
    assert.match(await app.importExport(text), /Matched 3 films/);
  },
);

test("ratings follow one's own file when it is dropped again, and no other", async (t) => {
  const app = await visit(t, { hash });
  const drop = async (title, text, ...ratings) => {
    await app.drop(title, scratchFile("own.csv", text));
    await app.go("For you");
    await app.hasRatings(...ratings);
  };
  await drop("own.csv", table());
  await app.press("4 stars", named("Rate Item 2"));

  await drop("own.csv (2)", table({ users: 40 }), "Item 2: 4");
  await drop("own.csv (3)", table({ shift: 2 }));
  await drop("own.csv", table(), "Item 2: 4");

  await app.openDataset("Generated data");
  for (const title of ["own.csv", "own.csv (2)", "own.csv (3)"]) await app.press(`Remove ${title}`);
  await app.until(async () => (await app.stored("datasets")).flatMap(({ files }) => files), []);
  await drop("own.csv", table({ users: 13 }), "Item 2: 4");

  await t.test("or when other people bought the same products", async () => {
    const orders = (shift) => scratchFile("orders.csv", table({ shift, item: (n) => `sku-${n}` }));
    await app.drop("orders.csv", orders(0));
    await app.go("For you");
    await app.press("5 stars", named("Rate sku-3"));
    await app.drop("orders.csv (2)", orders(2));
    await app.go("For you");
    await app.hasRatings("sku-3: 5");
  });
});

test("ratings with no titles never replace the saved zip", needs("ml-100k"), async (t) => {
  const app = await visit(t, { hash });
  await app.drop("MovieLens 100K", await zipOf("ml-100k"));
  await app.go("For you");
  await app.rate("fargo", 4);
  const alone = ["user,item,rating"];
  const ratings = await loadRatings(dataPath("ml-100k"));
  for (const { id } of ratings.users()) {
    for (const { item, rating } of ratings.ratingsOf(id)) alone.push([id, item, rating]);
  }
  await app.drop("alone.csv", scratchFile("alone.csv", alone.join("\n")));
  const files = async () => (await app.stored("datasets")).flatMap((set) => set.files).sort();
  await app.until(files, ["alone.csv", "ml-100k.zip"]);
  await app.go("For you");
  await app.hasRatings("Item 100: 4");
});
