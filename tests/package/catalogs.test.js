// Catalogs, JSON and sheets, and the facts that a refusal carries.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { loadRatings } from "ejnr";
import { startWorker } from "ejnr/worker";
import { assertFields, file, input, read, refuses, spelled } from "../support/files.js";

const titles = (ratings) =>
  ratings
    .catalog()
    .map(({ id, title }) => `${id}=${title}`)
    .join(" ");

test("a catalog is items or a file, and may hold what nobody has had", async () => {
  const expected = [
    { id: "1", title: "Tea", year: 2020, genres: ["Drinks"], tags: ["green", "Acme"] },
    { id: "2", title: "", year: undefined, genres: [], tags: ["new"] },
  ];
  const items = [
    { ...expected[0], id: 1 },
    { id: 2, title: null, tags: ["new"] },
  ];
  for (const catalog of [
    items,
    new Set(items),
    Readable.from(items),
    file(JSON.stringify(items)),
    file("sku;name;year;category;tags;brand;order\n1;Tea;2020;Drinks;green;Acme;1\n2;;;;new;;1\n"),
    [
      file("id,title,year\n1,Tea,2020\n"),
      file("id,genres,tags\n1,Drinks,\"['green', 'Acme']\"\n2,,new"),
    ],
  ]) {
    const ratings = await loadRatings([{ user: "a", item: 1, title: "My tea" }], { catalog });
    assert.deepEqual(ratings.catalog(), expected);
    assertFields(ratings.summary, { items: 1, catalog: 2 });
  }
  const load = (catalog) => loadRatings(file("a,1"), { catalog });
  await refuses(load([items[0], { title: "Pot" }]), "invalid-argument", /^catalog\[1\]: the id/);
  await refuses(load([{ id: 1, tags: "a" }]), "invalid-argument", /tags must be an array/);
  await refuses(load(file("a,1,5\n")), "invalid-file", /a catalog needs a header/);
});

test("a catalog is keyed by the column that the ratings use", async () => {
  const books = file("book_id,isbn,title\n1,2,Emma\n2,0439023483,Dune\n3,,Ulysses\n");
  const byId = file("user_id,book_id,rating\na,1,5\na,2,4\n");
  for (const files of [
    [byId, books],
    [books, byId],
  ]) {
    assert.equal(titles(await loadRatings(files)), "1=Emma 2=Dune 3=Ulysses");
  }
  const keyedBy = async (text) => titles(await loadRatings(file(text), { catalog: books }));
  assert.equal(await keyedBy("user,book_id\na,2\n"), "1=Emma 2=Dune 3=Ulysses");
  assert.equal(await keyedBy("a,0439023483,5\n"), "2=Emma 0439023483=Dune");
  assert.equal(await keyedBy("user,title\na,Dune\n"), "Dune=Dune Emma=Emma Ulysses=Ulysses");
});

test("pandas' 1.0 joins a catalog's 1, and a catalog that joins nothing is refused", async () => {
  const join = async (item, id) =>
    titles(await loadRatings([file(`user,item\na,${item}\n`), file(`id,title\n${id},Tea\n`)]));
  assert.deepEqual([await join("1.0", "1"), await join("1", "1.0")], ["1.0=Tea", "1=Tea"]);
  const ids = [..."abcdefghij"];
  const catalog = ids.map((id) => ({ id: `SKU-${id}`, title: id }));
  const rows = ids.map((item) => ({ user: 1, item }));
  await refuses(loadRatings(rows, { catalog }), "invalid-file", /none of the items.*"SKU-a".*"a"/);
});

test("Kaggle's MovieLens 20M and RecBole's unquoted titles load", async () => {
  const kaggle = await loadRatings([
    file("movieId,tagId,relevance\n1,1,0.025\n", "genome_scores.csv"),
    file("tagId,tag\n1,007\n", "genome_tags.csv"),
    file("\xff\xd8\0", "poster.jpg"),
    file("movieId,imdbId,tmdbId\n1,114709,862\n", "link.csv"),
    file("movieId,title,genres\n1,Heat (1995),Crime\n", "movie.csv"),
    file("userId,movieId,rating,timestamp\n1,1,3.5,2005-04-02 23:53:47\n", "rating.csv"),
    file("userId,movieId,tag,timestamp\n18,1,Noir,2009-04-24 18:19:40\n", "tag.csv"),
  ]);
  assert.deepEqual([spelled(kaggle), titles(kaggle)], ["1:1=3.5", "1=Heat"]);
  const items = file('item_id:token\ttitle:token_seq\n10\t"Weird Al\n11\t"Cats" live\n', "a.item");
  assert.equal(
    titles(await loadRatings([input("recbole.inter"), items])),
    '10="Weird Al 11="Cats" live',
  );
});

test("JSON Lines and JSON arrays load, however they are cut", async () => {
  const reviews = [
    {
      reviewerID: "a",
      asin: "x",
      overall: 4.5,
      helpful: [0, 1],
      text: 'é "}\n',
      style: { size: 1 },
    },
    { overall: 2, asin: "y", reviewerID: "b", unixReviewTime: 1_400_000_000 },
  ];
  const lines = reviews.map((review) => JSON.stringify(review)).join("\r\n");
  for (const text of [lines, `\ufeff${JSON.stringify(reviews, null, 2)}`]) {
    const bytes = [...Buffer.from(text)].map((byte) => Uint8Array.of(byte));
    for (const source of [file(text), gzipSync(text), Readable.from(bytes)]) {
      const ratings = await loadRatings(source);
      assert.deepEqual([spelled(ratings), ratings.summary.times[1]], ["a:x=4.5 b:y=2", 14e11]);
    }
  }
  const long = Array.from({ length: 50_000 }, (_, user) => ({ user, item: 1, rating: 4 }));
  const late = await loadRatings(file(JSON.stringify([...long, { ...long[0], time: 5 }])));
  assertFields(late.summary, { users: 50_000, times: [5000, 5000] });
  const nested = '{"customer":{"id":12345678901234567890123},"sku":"x","quantity":2}';
  assert.equal(await read(nested), "12345678901234567890123:x=2");

  await refuses(read(`${lines}\n{"asin": x}`), "invalid-file", /line 3: this is broken JSON/);
  await refuses(read(JSON.stringify(reviews).slice(0, -1)), "invalid-file", /cut short/);
  await refuses(read('{"wer":"a","was":"x"}'), "invalid-file", /among the fields "was", "wer"/);
  await refuses(read(`# reviews\n${lines}`), "invalid-file", /JSON with other text above it/);
  await refuses(read('[["a","x"]]'), "invalid-file", /must be an object/);
  await refuses(read(`{"a":${"[".repeat(999)}`), "invalid-file", /recursion limit/);
  await refuses(read(`{"a":"${"x".repeat(2 ** 21)}"}`), "limit-exceeded", /the row is over/);
  const bare = long.slice(0, 99).map(({ user, item }) => ({ user, item }));
  await refuses(read(JSON.stringify([...bare, long[0]])), "invalid-file", /rows hold ratings/);
});

test("rows may come from any iterable, at once or later", async () => {
  const rows = Array.from({ length: 9000 }, (_, item) => ({ user: "a", item }));
  for (const source of [rows.values(), Readable.from(rows), ReadableStream.from(rows)]) {
    assert.equal((await loadRatings(source)).summary.items, 9000);
  }
  await refuses(
    loadRatings(Readable.from([...rows, { user: "a" }])),
    "invalid-argument",
    /^rows\[9000\]/,
  );
});

test("a sheet has an item a column", async () => {
  assert.equal(
    spelled(await loadRatings(input("sheet.csv"))),
    "ann:Alien=5 ann:Fargo=3 ben:Fargo=2 ben:Heat=4",
  );
  assert.equal(await read(";Up;Heat\nann;4,5;NA\nben;-;2\n"), "ann:Up=4.5 ben:Heat=2");
  assert.equal(await read("user,A,B,C\nann,5,0,3\n", { unrated: 0 }), "ann:A=5 ann:C=3");
  assert.equal(await read("Up,Heat,user,Average,Notes\n4,,ann,4,shy\n"), "ann:Up=4");
  await refuses(
    read("user,A,B,C\nann,5,,#REF!\nben,1,2,\n"),
    "invalid-file",
    /"#REF!" in column 4/,
  );
  const ids = Array.from({ length: 3000 }, (_, at) => at + 1);
  const pivot = `userId,${ids}\n1,4${",".repeat(2999)}\n2${",".repeat(3000)}5\n`;
  assert.equal(await read(pivot), "1:1=4 2:3000=5");
  await refuses(read("user,wine,mark\n1,7,4\n2,8,5\n"), "invalid-file", /cannot tell/);
});

test("an unknown header is never taken for a customer", async () => {
  const text = "Kunde;Artikel\nanna;Tee\nben;Tee\n";
  await refuses(read(text), "invalid-file", /line 1: "Kunde", "Artikel" may be data or a header/);
  assert.equal(await read(text, { header: true }), "anna:Tee=1 ben:Tee=1");
  assert.equal(await read("anna;Tee\nben;Tee\n"), "anna:Tee=1 ben:Tee=1");
});

test("a refusal carries its facts, through the worker too", async (t) => {
  const worker = startWorker();
  t.after(() => worker.terminate());
  for (const load of [loadRatings, worker.loadRatings]) {
    await assert.rejects(load(file("March sales\nwer;was;Note\n1;2;4\n1;3;5\n")), {
      file: "data.csv",
      header: ["wer", "was", "Note"],
      samples: [
        ["1", "2", "4"],
        ["1", "3", "5"],
      ],
      candidates: [0, 1, 2],
      options: ["columns.user", "columns.item", "header"],
    });
    await assert.rejects(load(file("user,item,rating\na,x,4\na,y,four\n")), {
      line: 3,
      column: 2,
      value: "four",
      header: ["user", "item", "rating"],
    });
    await assert.rejects(load(file("user,item,Note\na,x,4\n")), { line: 1, candidates: [2] });
  }
});
