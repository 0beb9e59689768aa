// Shops' exports: guests, orders, times, and what is left when a person is removed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { loadRatings, Recommender } from "ejnr";
import Papa from "papaparse";
import { dataPath, needs } from "../support/data.js";
import { assertFields, file, input, read, refuses, spelled } from "../support/files.js";
import { groupBy, random } from "../support/rows.js";

const times = (ratings, user) => ratings.historyOf(user).map(({ time }) => time?.toISOString());

const RETAIL = "online-retail/orders.csv.gz";
test("Online Retail loads as another parser and plain sums have it", needs(RETAIL), async () => {
  const ratings = await loadRatings(dataPath(RETAIL));
  const text = gunzipSync(readFileSync(dataPath(RETAIL))).toString();
  const lines = Papa.parse(text, { header: true, skipEmptyLines: true }).data;
  const timeOf = (line) => Date.parse(`${line.InvoiceDate.replace(" ", "T")}Z`);
  const expected = { users: 0, ratings: 0 };
  const votes = new Map();

  for (const [user, own] of groupBy(lines, (it) => it.CustomerID || `guest ${it.InvoiceNo}`)) {
    const byItem = groupBy(own, (line) => line.StockCode.trim());
    const net = [...byItem]
      .map(([item, all]) => [item, all.reduce((sum, line) => sum + Number(line.Quantity), 0)])
      .filter(([, quantity]) => quantity > 0);
    if (net.length === 0) {
      assert.throws(() => ratings.ratingsOf(user), { code: "unknown-user" });
      continue;
    }
    expected.users++;
    expected.ratings += net.length;
    assert.deepEqual(new Map(ratings.ratingsOf(user).map(Object.values)), new Map(net));

    // An item with no return has an event for each line. Of the others, some lines are left.
    const history = ratings.historyOf(user);
    assert.ok(history.every(({ time }, at) => at === 0 || time >= history[at - 1].time));
    for (const [item, events] of groupBy(history, (event) => event.item)) {
      const bought = byItem.get(item).filter((line) => line.Quantity > 0);
      const [ours, theirs] = [events.map(({ time }) => +time), bought.map(timeOf).sort()];
      if (bought.length === byItem.get(item).length) assert.equal(`${ours}`, `${theirs}`);
      else assert.ok(ours.every((time) => theirs.includes(time)));
      const title = byItem
        .get(item)
        .findLast((line) => line.Description)
        ?.Description.trim();
      const tally = votes.get(item) ?? votes.set(item, new Map()).get(item);
      if (title) tally.set(title, (tally.get(title) ?? 0) + 1);
    }
  }
  for (const [item, tally] of votes) {
    const ours = tally.get(ratings.item(item)?.title) ?? 0;
    assert.equal(ours, Math.max(0, ...tally.values()), item);
  }
  assertFields(ratings.summary, {
    ...expected,
    kind: "counts",
    rows: lines.length,
    guests: lines.filter((line) => !line.CustomerID).length,
    returns: lines.filter((line) => line.Quantity < 0).length,
    times: [timeOf(lines[0]), timeOf(lines.at(-1))],
    catalog: 0,
    columns: {
      user: "CustomerID",
      item: "StockCode",
      count: "Quantity",
      time: "InvoiceDate",
      order: "InvoiceNo",
      title: "Description",
    },
  });
});

test("a row with no user is a guest, one for each order", async () => {
  for (const nobody of ["", "NA", "NULL", "\\N", "nan", "0", "Guest"]) {
    const lines = `1,${nobody},x\n1,${nobody},nan\n2,${nobody},x\n3,Nan,x\n`;
    const ratings = await loadRatings(file(`order_id,customer_id,sku\n${lines}`));
    assert.equal(spelled(ratings), "Nan:x=1 guest 1:nan=1 guest 1:x=1 guest 2:x=1");
    assertFields(ratings.summary, { users: 3, guests: 3, orders: 3 });
  }
  assert.equal(await read("user,item\nNA,x\nNA,y\n0,x\n"), "0:x=1 guest #1:x=1 guest #2:y=1");
  assert.equal(await read("order,user,item\n1,,x\n1,a,y\n"), "a:x=1 a:y=1");
  assert.equal(await read("order,user,item\n1,,x\n2,guest 1,y\n"), "guest #1:x=1 guest 1:y=1");
  const rows = [
    { item: "x", order: 7 },
    { user: null, item: "y", order: 7 },
    { user: "NA", item: "x" },
  ];
  assert.equal(spelled(await loadRatings(rows)), "NA:x=1 guest 7:x=1 guest 7:y=1");
});

test("orders with no customers are all guests'", async () => {
  const ratings = await loadRatings(
    file("order_id,sku,product_name,quantity\n1,x,Tea,2\n2,x,Tea,1\n"),
  );
  assert.deepEqual([spelled(ratings), ratings.item("x").title], ["guest 1:x=2 guest 2:x=1", "Tea"]);
});

test("the numbers of an order's lines are not products", async () => {
  const woo = await loadRatings(input("woocommerce.csv"));
  assert.equal(
    spelled(woo),
    "a@example.com:MUG=1 a@example.com:TEA=2 guest 102:POT=1 guest 102:TEA=4",
  );
  const lines = "1,a,1,Tea\n1,a,2,Mug\n2,b,1,Pot\n";
  for (const header of ["Item #,Item Name", "item_id,SKU"]) {
    assert.equal(await read(`Order Number,Email,${header}\n${lines}`), "a:Mug=1 a:Tea=1 b:Pot=1");
  }
});

test("Shopify's export loads with blank emails and SKUs", async () => {
  const shop = await loadRatings(input("shopify.csv"));
  assert.equal(spelled(shop), "a@example.com:Gift wrap=1 a@example.com:TEA=2 guest #1002:TEA=1");
  assert.deepEqual(times(shop, "a@example.com"), Array(2).fill("2024-03-01T15:00:00.000Z"));
  const noSkus = readFileSync(input("shopify.csv"), "utf8").replaceAll("TEA", "");
  assert.match(await read(noSkus), /guest #1002:Green tea=1$/);
});

test("ids that a spreadsheet has rounded are refused", async () => {
  for (const id of ["9.78014E+12", '"9,78014E+12"', "1e+15"]) {
    await refuses(read(`user,item\na,${id}\n`), "invalid-file", /line 2: the item .* has rounded/);
  }
  const literal = { literalIds: true };
  assert.equal(await read("user,item\na,1e+15\n", literal), "a:1e+15=1");
  const totals = "user,item,plays\na,x,2\nTotal,x,9\n";
  await refuses(read(totals), "invalid-file", /line 3: this is a row of totals.*literalIds/);
  assert.match(await read(totals, literal), /Total:x=9/);
  assert.equal(await read("user,item\na+b@example.com,C++\n"), "a+b@example.com:C++=1");
});

test("of two ratings the later in time wins, and then the later row", async () => {
  assert.equal(await read("user,item,rating,timestamp\na,x,5,2000\na,x,1,1000\n"), "a:x=5");
  assert.equal(await read("user,item,rating,timestamp\na,x,5,7\na,x,1,7\na,x,2,\n"), "a:x=1");
});

test("a third column of times is no rating", async () => {
  for (const time of ["1500000000", "2017-07-14 02:40:00"]) {
    const ratings = await loadRatings(file(`1,10,${time}\n`));
    assert.deepEqual(
      [ratings.summary.kind, times(ratings, 1)],
      ["events", ["2017-07-14T02:40:00.000Z"]],
    );
  }
});

const SPELLINGS = {
  "2024-01-31T17:05:00.000Z": `1706720700 | 1706720700.0 | 1706720700000 | 1706720700000000000 |
    2024-01-31T17:05Z | 2024-01-31 17:05:00 | 2024-01-31 12:05:00 -0500 | 2024-01-31 17:05:00 UTC |
    2024-01-31 18:05:00.000000+01 | 2024/01/31 17:05 | 1/31/2024 5:05 PM | 1/31/24 17:05 |
    31/01/2024 17:05:00 | 31.01.2024 17:05 | 31-01-2024 17:05 | 31-Jan-24 17:05 | 20240131170500 |
    January 31, 2024 5:05 pm | Jan 31, 2024, 5:05:00\u202fPM | Wed, 31 Jan 2024 17:05:00 GMT |
    Wed Jan 31 2024 18:05:00 GMT+0100 (Central European Standard Time) | 45322.711805556`,
  "2024-01-31T00:00:00.000Z": `2024-01-31 | 20240131 | 45322 | 31.1.24 | 31 January 2024 |
    2024年1月31日 | 01 31, 2024 | Wednesday, January 31, 2024`,
};
test("times are read as people's files spell them", async () => {
  for (const [expected, spellings] of Object.entries(SPELLINGS)) {
    for (const spelling of spellings.split(/\s+\|\s+/)) {
      const ratings = await loadRatings(file(`user,item,date\na,x,"${spelling}"\n`));
      assert.deepEqual(times(ratings, "a"), [expected], spelling);
    }
  }
  const split = await loadRatings(file("user,item,Date,Time\na,x,1/31/2024,17:05\n"));
  assert.deepEqual(times(split, "a"), ["2024-01-31T17:05:00.000Z"]);
  for (const broken of [
    "soon",
    "2024-02-30",
    "2024-01-31 25:00",
    "1.7E+12",
    "1/31/2024 17:05 PM x",
  ]) {
    const text = `user,item,date\na,x,${broken}\n`;
    await refuses(read(text), "invalid-file", /line 2: .* is no time/);
    assert.equal(await read(text, { columns: { time: false } }), "a:x=1");
  }
});

test("any row settles whether the day comes first, and with none the caller must", async () => {
  const unsure = `user,item,date\n${"a,x,02/01/2024 23:30 -0500\n".repeat(70_000)}`;
  const first = async (text, options) =>
    new Set(times(await loadRatings(file(text), options), "a"));
  const [january, february] = ["01-03", "02-02"].map(
    (day) => new Set([`2024-${day}T04:30:00.000Z`]),
  );
  assert.deepEqual(await first(`${unsure}b,x,13/01/2024\n`), january);
  assert.deepEqual(await first(`${unsure}b,x,01/13/2024\n`), february);
  assert.deepEqual(await first(unsure, { dayFirst: true }), january);
  assert.deepEqual(await first(unsure, { dayFirst: false }), february);
  await assert.rejects(read(unsure), { line: 2, column: 2, options: ["dayFirst"] });
  const both = "user,item,date\na,x,13/01/2024\na,y,01/13/2024\n";
  await refuses(read(both), "invalid-file", /line 3: .* the other way round/);
});

test("a row's time is a Date, ISO text or a number, in any zone of the device", async () => {
  const iso = "1970-01-02T03:00:00.000Z";
  const forms = [new Date(iso), iso, "1970-01-02 03:00", "1970-01-02T05:00+0200", 97_200, 97_200n];
  const ratings = await loadRatings(forms.map((time) => ({ user: "a", item: "x", time })));
  assert.deepEqual(times(ratings, "a"), Array(forms.length).fill(iso));
  for (const time of ["1/2/1970", "2024-02-30", new Date(Number.NaN), Number.NaN, {}]) {
    await refuses(
      loadRatings([{ user: "a", item: "x", time }]),
      "invalid-argument",
      /^rows\[0\]: a time/,
    );
  }
});

/** Counts with returns, ties in time, gaps, and titles that differ from row to row. */
function randomOrders(next, length) {
  const below = (limit) => Math.floor(next() * limit);
  const maybe = (value) => (next() < 0.1 ? undefined : value);
  const unit = [1, 1e7, 0.001][below(3)];
  return Array.from({ length }, () => ({
    user: `u${below(6)}`,
    item: `i${below(12)}`,
    count: below(9) - 2,
    time: maybe((1 + below(40)) * unit),
    order: maybe(below(10)),
    title: maybe(`title ${below(3)}`),
  }));
}

test("a history is the user's rows in time order, and adds up to their counts", async () => {
  const next = random(3);
  for (let round = 0; round < 40; round++) {
    const all = randomOrders(next, 150);
    const sales = all.filter(({ count }) => count > 0);
    const [netted, gross] = [await loadRatings(all), await loadRatings(sales)];
    for (const [user, own] of groupBy(sales, (row) => row.user)) {
      const sorted = own.toSorted((a, b) => (a.time ?? 0) - (b.time ?? 0));
      const orders = [...new Set(sorted.flatMap(({ order }) => order ?? []))];
      assert.deepEqual(
        gross
          .historyOf(user)
          .map(({ item, rating, time, order }) => [item, rating, time && +time, orders[order]]),
        sorted.map(({ item, count, time, order }) => [
          item,
          count,
          time && Math.round(time * 1000),
          order,
        ]),
      );
      const sums = (rows, field) =>
        [...groupBy(rows, ({ item }) => item)]
          .map(([item, same]) => [item, same.reduce((sum, row) => sum + row[field], 0)])
          .filter(([, sum]) => sum > 0);
      const expected = new Map(
        sums(
          all.filter((row) => row.user === user),
          "count",
        ),
      );
      assert.deepEqual(new Map(sums(netted.historyOf(user), "rating")), expected);
      assert.deepEqual(new Map(netted.ratingsOf(user).map(Object.values)), expected);
    }
  }
  const counts = [5, 3, -4, 2].map((count, time) => ({ user: "a", item: "x", count, time }));
  const left = (await loadRatings(counts)).historyOf("a");
  assert.deepEqual(
    left.map(({ rating, time }) => [rating, time / 1000]),
    [
      [4, 0],
      [2, 3],
    ],
  );
});

const CATALOG = [
  { id: "i0", title: "Tea", tags: ["green"] },
  { id: "new", genres: ["Pots"] },
];
const EVE = [
  { user: "eve", item: "wig", count: 999, time: 2e9, order: "hers", title: "Wig for Eve" },
  ...["i1", "i2", "rare"].map((item) => ({
    user: "eve",
    item,
    time: 0.5,
    order: 1,
    title: "Eve's",
  })),
];

test("nothing stays of a person who was removed", async () => {
  const next = random(4);
  const options = { catalog: CATALOG };
  const saved = async (ratings) => (await Recommender.fit(ratings)).save();
  for (let round = 0; round < 10; round++) {
    const others = [...randomOrders(next, 100), { user: "u1", item: "rare", title: "Plain" }];
    const all = await loadRatings([...EVE, ...others], options);
    assert.equal(all.item("rare").title, "Eve's");
    const never = await loadRatings(others, options);
    const expected = await saved(never.without([]));

    const without = all.without(["eve"]);
    assert.deepEqual([without.toArrays(), without.catalog()], [never.toArrays(), never.catalog()]);
    assert.deepEqual(without.summary, never.without([]).summary);
    assert.deepEqual(await saved(without), expected);
    for (const model of [await Recommender.fit(all), await Recommender.load(await saved(all))]) {
      for (const { item } of EVE) model.unrate("eve", item);
      await model.refresh();
      assert.deepEqual(model.save(), expected);
    }
    assert.doesNotMatch(Buffer.from(expected).toString("latin1"), /Eve|wig/);
  }
});

test("someone who is given an item by `rate` does not keep another's title for it alive", async () => {
  let model = await Recommender.fit(await loadRatings([...EVE, { user: "ann", item: "i1" }]));
  model.rate("ann", "wig");
  model = await Recommender.load(model.save());
  for (const { item } of EVE) model.unrate("eve", item);
  await model.refresh();
  assert.doesNotMatch(Buffer.from(model.save()).toString("latin1"), /Eve/);
});

test("times, orders and the catalog survive saving, and follow `rate` and `unrate`", async () => {
  const rows = [...randomOrders(random(5), 200).filter(({ count }) => count > 0), ...EVE];
  const saved = async (rows, catalog = CATALOG) => {
    const ratings = await loadRatings(rows, { catalog });
    return (await Recommender.fit(ratings.without([]))).save();
  };
  const bytes = await saved(rows);
  const loaded = await Recommender.load(bytes);
  assert.deepEqual(loaded.save(), bytes);
  // A refresh writes what the loaded model holds, and each of these would show in it.
  await loaded.refresh();
  assert.deepEqual(loaded.save(), bytes);
  for (const change of [{ time: 3e9 }, { order: 1 }, { title: "Other" }]) {
    assert.notDeepEqual(await saved(rows.with(-4, { ...EVE[0], ...change })), bytes);
  }
  assert.notDeepEqual(await saved(rows, CATALOG.with(0, { ...CATALOG[0], tags: [] })), bytes);

  loaded.rate("eve", "i1", 4);
  loaded.unrate("eve", "i2");
  await loaded.refresh();
  const kept = rows.filter(({ user, item }) => user !== "eve" || item !== "i2");
  assert.deepEqual(
    loaded.save(),
    await saved([...kept, { user: "eve", item: "i1", count: 3, time: 2e9 }]),
  );
});
