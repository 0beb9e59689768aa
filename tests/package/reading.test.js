// The layouts that people bring, and what is refused.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadRatings } from "ejnr";
import { dataPath, needs, zipOf } from "../support/data.js";
import { assertFields, file, input, read, refuses, spelled } from "../support/files.js";
import { fit } from "../support/models.js";
import { random } from "../support/rows.js";

const SAMPLES = {
  "netflix.txt": ["101:1=3 101:2=4 102:1=5", [1, 5]],
  "purchases.csv": ["c1:SKU-007=1 c1:SKU-7=1 c2:SKU-007=1", [0, 1]],
  "recbole.inter": ["1:10=4 2:10=2", [1, 5]],
  "semicolons-quoted.csv": ["11:0739432540=7 11:034545104X=9 12:0739432540=4", [1, 10]],
  "spreadsheet-european.csv": ["li:Amélie=3.5 zoë:Amélie=4.5 zoë:Heat=2", [1, 5]],
};
for (const [name, expected] of Object.entries(SAMPLES)) {
  test(`reads ${name}`, async () => {
    const ratings = await loadRatings(input(name));
    assert.deepEqual([spelled(ratings), ratings.summary.scale], expected);
  });
}

/** Each holds a:x=4.5 and b:y=2. */
const FORMS = {
  "another order": "rating,item,user\n4.5,x,a\n2,y,b",
  "MovieLens 10M": "a::x::4.5::838985046\nb::y::2::838983525\n",
  "Amazon's names": "overall,verified,reviewerID,asin\n4.5,True,a,x\n2.0,False,b,y\n",
  "a shop's names": "Order ID,Customer Email,Lineitem SKU,Stars\n1,a,x,4.5\n2,b,y,2\n",
  "pandas' index": ",user_id,item_id,rating\n0,a,x,4.5\n1,b,y,2.0\n",
  "pandas' unnamed columns": ",0,1,2\n0,a,x,4.5\n1,b,y,2.0\n",
  "R's write.csv": '"","user","item","rating"\n"1","a","x",4.5\n"2","b","y",2\n',
  "R's write.table": '"user" "item" "rating"\n"1" "a" "x" 4.5\n"2" "b" "y" 2\n',
  "aligned columns": "  a   x   4.5\n  b   y   2\n",
  "spaces after commas": 'user , item, rating\n a, "x", 4.5\nb , y, 2 \n',
  "old Mac line ends": "user|item|rating\ra|x|4.5\rb|y|2\r",
  "Excel's sep line": "sep=;\r\na;x;4,5\r\nb;y;2\r\n",
  "a title and comments": "March ratings\n# made by hand\na,x,4.5\nb,y,2\n",
  "joined files": "user,item,rating\na,x,4.5\nuser,item,rating\nb,y,2\n",
  "trailing delimiters": "user,item,rating,,\na,x,4.5,,\nb,y,2,,\n,,,,\n",
  "reviews of many lines": 'user,text,item,rating\na,"one, ""two""\n\nthree",x,4.5\nb,,y,2\n',
  "UTF-16": Buffer.from("\ufeffuser\titem\trating\r\na\tx\t4.5\r\nb\ty\t2\r\n", "utf16le"),
};
for (const [form, text] of Object.entries(FORMS)) {
  test(`reads ${form}`, async () => assert.equal(await read(text), "a:x=4.5 b:y=2"));
}

test("ids stay as written", async () => {
  assert.equal(await read("1,007,4\n1,7,2\n"), "1:007=4 1:7=2");
  const big = "9007199254740992:x=1 9007199254740993:x=2";
  assert.equal(await read("9007199254740992,x,1\n9007199254740993,x,2\n"), big);
  assert.equal(await read(Buffer.from("zo\xeb,\x8cuf,4\n", "latin1")), "zoë:Œuf=4");
  assert.deepEqual((await loadRatings(file("196,x,3"))).ratingsOf(196), [{ item: "x", rating: 3 }]);
});

test("0 is a rating, and the last of a repeated pair wins", async () => {
  const ratings = await loadRatings([file("a,x,1\na,y,0\n"), file("a,x,5\n")]);
  assert.deepEqual([spelled(ratings), ratings.summary.duplicates], ["a:x=5 a:y=0", 1]);
});

test("Amazon's 2018 files put the item first", async () => {
  assert.equal(await read("B00001234X,A1GCDRAGVS5WT8,5.0,1\n"), "A1GCDRAGVS5WT8:B00001234X=5");
});

test("Jester's rows are numbered across its files, in whatever order they come", async () => {
  const files = [
    file("1,99,99,99,99,-2.5\n", "jester-2.csv"),
    file("2,0,99,9,99,99", "jester-1.csv"),
  ];
  assert.equal(spelled(await loadRatings(files)), "1:1=0 1:3=9 2:5=-2.5");
});

test("the scale follows the data", async () => {
  const scales = [
    ["rating", "4 5", [1, 5]],
    ["rating", "0.5 4", [0.5, 4]],
    ["rating", "0.5 4.5", [0.5, 5]],
    ["rating", "0 7", [0, 7]],
    ["rating", "0 8", [0, 10]],
    ["rating", "-9.5 3", [-10, 10]],
    ["rating", "70 95", [0, 100]],
    ["rating", "1 2 300", [0, 300]],
    ["quantity", "1 2", [0, 2]],
    ["liked", "TRUE FALSE", [0, 1]],
  ];
  for (const [name, values, scale] of scales) {
    const rows = values.split(" ").map((value, item) => `a,${item},${value}\n`);
    const ratings = await loadRatings(file(`user,item,${name}\n${rows.join("")}`));
    assert.deepEqual(ratings.summary.scale, scale, values);
  }
});

test("options override what a file shows", async () => {
  const named = { user: "wer", item: "was", rating: "Note" };
  assert.equal(await read("Note,was,wer\n4,x,a\n", { columns: named }), "a:x=4");
  assert.equal(
    await read("4~x~a\n", { delimiter: "~", columns: { user: 2, item: 1, rating: 0 } }),
    "a:x=4",
  );
  assert.equal(await read("wer,was,Note\na,x,4\n", { header: true }), "a:x=4");
  assert.equal(await read("user,item\n", { header: false }), "user:item=1");
  assert.equal(await read("user,item,rating\na,x,4\n", { columns: { rating: false } }), "a:x=1");
  assert.equal(await read("a,x,2\na,y,NA\n,z,3\n", { missing: "skip" }), "a:x=2");
  assert.equal(await read("a,x,2\na,y,\n", { missing: "like" }), "a:x=2 a:y=4");
  await refuses(read("a,x,6", { scale: [1, 5] }), "invalid-rating", /line 1: rating 6 is off/);
  await refuses(read("a,x", { colums: {} }), "invalid-option", /did you mean "columns"/);
  await refuses(read("a,x", { columns: { usr: 0 } }), "invalid-option", /did you mean "user"/);
  await refuses(read("a,x", { columns: { user: -1 } }), "invalid-option", /user/);
  await refuses(read("a,x", { delimiter: "ab" }), "invalid-option", /delimiter/);
});

const REFUSALS = [
  [
    "userId,movieId,rating\n1,2,4\n1,3,four\n",
    /^data.csv: line 3: "four" in column 3 \("rating"\)/,
  ],
  ["a,x,4\r\n\r\na,y,NaN\r\n", /line 3: "NaN" in column 3 is no rating/],
  ["a,x,4\ra,y,inf\r", /line 2: "inf" in column 3 is not a number/],
  ["user,item,rating\na,x,4\na,y,4,5\n", /line 3: expected 3 fields/],
  ["1,2,4,964982703\n1,5,964982703\n", /line 2: expected 4 fields/],
  ["a,x,4\nb,,4\n", /line 2: the item is missing/],
  ["a;x;1,234\n", /decimal comma or a thousands separator/],
  ["a,x,4\nb,x,3\nTotal,x,7\n", /line 3: this is a row of totals/],
  ["1,2,4\n1,3,5\nuser,item,rating\n", /line 3: "rating" in column 3/],
  ['user,item,rating,text\na,x,4,"good\nb,y,2,bad\n', /line 2: a quote is never closed/],
  ['user,item,rating,text\na,x,4,"good\nb,y,2,"bad"\n', /line 2: a quote is never closed/],
  ['user,item,rating\na,"x,4\nb,y",2\n', /line 2: the item runs over several lines/],
  ["wer,was,Note\na,x,4\n", /line 1: cannot tell the user and the item among "wer"/],
  ["wer,was\n1,2\n", /line 1: cannot tell the user and the item/],
  ["user,item,Note\na,x,4\n", /line 1: column "Note" may hold ratings/],
  ["user,item,rating,Rating\na,x,4,5\n", /two columns are named "rating"/],
  ["0,1,2\n7,3,4\n", /line 1: this may be data or the columns' numbers/],
  ["1,99,99,99,99,5\n3,99,99,99,99,5\n", /line 2: the row counts 3 ratings but has 1/],
  ["{'user': 'a', 'item': 'x'}", /line 1: this is broken JSON/],
  ["<!DOCTYPE html>\n<p>Not found, sorry</p>", /this is a web page/],
  ["\x89PNG\r\n\x1a\n\0\0", /this is a binary file/],
];
for (const [text, message] of REFUSALS) {
  test(`refuses ${JSON.stringify(text)}`, () => refuses(read(text), "invalid-file", message));
}

test("refuses files that hold nothing, or that do not belong together", async () => {
  await refuses(read(""), "no-ratings", /no ratings/);
  await refuses(read("movieId,title\n1,Heat\n"), "no-ratings", /titles but no ratings/);
  const files = [file("a,x,1"), file("user_id,book_id\na,x", "to_read.csv")];
  await refuses(loadRatings(files), "invalid-file", /^to_read.csv: its rows hold no ratings/);
});

const CATALOGS = {
  "movies.dat": "1::Heat, The: Cut (1995)::Action|Crime\n",
  "movies.csv": 'movieId,title,genres\n1,"Heat, The: Cut (1995) ",Action|Crime\n',
  "u.item": `1|Heat, The: Cut (1995)|01-Jan-1995||http://x|0|1|0|0|0|0|1${"|0".repeat(12)}\n`,
  "ml.item":
    "item_id:token\tmovie_title:token_seq\trelease_year:token\tclass:token_seq\n" +
    "1\tHeat, The: Cut\t1995\tAction Crime\n",
  "products.csv": 'id;name;year;category\n1;Heat, The: Cut;1995.0;"Action, Crime"\n',
  "merged.csv": 'user,item,rating,title,genres\nb,1,3,"Heat, The: Cut (1995)",Action|Crime\n',
};
const HEAT = { id: "1", title: "Heat, The: Cut", year: 1995, genres: ["Action", "Crime"] };
for (const [name, text] of Object.entries(CATALOGS)) {
  test(`takes titles from ${name}, before or after the ratings`, async () => {
    const files = [file(text, name), file("a,2,4\n")];
    for (const order of [files, files.toReversed()]) {
      assert.deepEqual((await loadRatings(order)).catalog(), [HEAT]);
    }
  });
}

test("takes Netflix's titles, whose commas are not quoted", async () => {
  const files = [input("netflix.txt"), file("1,1995,Heat, The: Cut\n", "movie_titles.csv")];
  assert.deepEqual((await loadRatings(files)).item(1), { ...HEAT, genres: [] });
});

test("any table comes back as it was written", async () => {
  const next = random(7);
  const pick = (list) => list[Math.floor(next() * list.length)];
  const id = () => `${pick([..."a0é😀"])}${pick([..."x,;\t\"|: '"])}${pick([..."b1"])}`;
  for (let round = 0; round < 200; round++) {
    const rows = Array.from({ length: pick([1, 5, 100]) }, () => ({
      user: id(),
      item: id(),
      rating: pick([-3.25, 0, 0.1, 4, 9.5]),
    }));
    const [delimiter, end] = [pick([...",;\t|"]), pick(["\n", "\r\n", "\r"])];
    const names = ["user", "item", "rating"].sort(() => next() - 0.5);
    const quoted = (value) =>
      /^\w+$/.test(value) ? value : `"${`${value}`.replaceAll('"', '""')}"`;
    const lines = [names, ...rows.map((row) => names.map((name) => quoted(row[name])))];
    const text = lines.map((cells) => cells.join(delimiter)).join(end);
    assert.equal(await read(text), spelled(await loadRatings(rows)), text);
  }
});

const DATASETS = {
  "ml-100k": [100_000, 943, 1682, [1, 5], 0, ["543", "Misérables, Les"]],
  "ml-1m": [1_000_209, 6040, 3706, [1, 5], 0, ["73", "Misérables, Les"]],
  "ml-latest-small": [100_836, 610, 9724, [0.5, 5], 0, ["73", "Misérables, Les"]],
  filmtrust: [35_494, 1508, 2071, [0.5, 4], 3],
  jester: [4_136_360, 73_421, 100, [-10, 10], 0],
  "amazon-digital-music": [64_706, 5541, 3568, [1, 5], 0],
};
for (const [name, [ratings, users, items, scale, duplicates, film]] of Object.entries(DATASETS)) {
  test(`reads ${name} with all that it ships with`, needs(name), async () => {
    for (const source of film ? [dataPath(name), await zipOf(name)] : [dataPath(name)]) {
      const loaded = await loadRatings(source);
      assertFields(loaded.summary, { ratings, users, items, scale, duplicates });
      if (film) assert.equal(loaded.item(film[0]).title, film[1]);
      loaded.dispose();
    }
  });
}

test("reads a fold when the whole is not beside it", needs("ml-100k/u1.base"), async () => {
  const ratings = await loadRatings(["ml-100k/u1.base", "ml-100k/u.item"].map(dataPath));
  assert.equal(ratings.summary.ratings, 80_000);
});

test("a like with no rating stays on the scale, wherever the threshold is", async () => {
  const model = await fit("a:x=4 b:x=2 b:y=3", { likeAbove: -100 });
  assert.deepEqual(model.recommend([{ item: "x" }]), model.recommend([{ item: "x", rating: 1 }]));
});
