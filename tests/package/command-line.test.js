import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { after, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { csvParse } from "d3-dsv";
import { loadRatings, Recommender } from "ejnr";
import { root } from "../../scripts/lib/shell.js";

const folder = mkdtempSync(join(tmpdir(), "ejnr-cli-"));
after(() => rmSync(folder, { recursive: true }));
const at = (name) => join(folder, name);
const written = (name, contents) => writeFileSync(at(name), contents) ?? name;

const MAIN = join(root, "dist/cli/main.js");
const start = (args, flags = []) =>
  spawn(process.execPath, [...flags, MAIN, ...args], { cwd: folder });

async function ejnr(line, input = "", flags = []) {
  const child = start(line.split(" ").filter(Boolean), flags);
  child.stdin.on("error", () => {}).end(input);
  const [bytes, err, [status]] = await Promise.all([
    buffer(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, bytes, out: String(bytes), err };
}

async function json(line, input) {
  const { status, out, err } = await ejnr(`${line} --json`, input);
  assert.deepEqual([status, err], [0, ""]);
  return JSON.parse(out);
}

// A made-up shop of twenty kits, each of three products. A customer buys from one kit, and comes back.
const lines = ["order_id,customer_id,date,sku,product_name,quantity"];
for (let order = 0; order < 6000; order++) {
  const [customer, date] = [order % 3000, new Date(Date.UTC(2024, 0, 1, order)).toISOString()];
  for (const part of order < 3000 ? "ab" : "bc") {
    const sku = `${customer % 20}${part}`;
    lines.push([order, `c${customer}`, date, sku, `Kit${customer % 20} part ${part}`, 1].join());
  }
}
lines.push("6000,c1,2024-09-09T00:00:00Z,RARE,Engraved for Ann,1");
const ORDERS = `${lines.join("\n")}\n`;
written("orders.csv", ORDERS);
written("other.csv", "user,item\na,x\n");
written("model.ejnr", (await Recommender.fit(await loadRatings(at("orders.csv")))).publish());

describe("the command line", { concurrency: 2 }, () => {
  test("publish writes a private model, and says what it read, promises and left out", async () => {
    const { status, out, err } = await ejnr("publish orders.csv --out new/site/model.ejnr");
    assert.deepEqual([status, err], [0, ""]);
    for (const said of [
      /user: customer_id/,
      /12,001 rows, 3,000 people/,
      /epsilon 8 /,
      /Items +1, which/,
    ]) {
      assert.match(out, said);
    }
    const bytes = readFileSync(at("new/site/model.ejnr"));
    assert.ok(!bytes.includes("RARE") && !bytes.includes("Engraved"));
    const picks = (await Recommender.load(bytes)).recommend([{ item: "7a" }], { count: 2 });
    assert.deepEqual(picks.map(({ item }) => item).sort(), ["7b", "7c"]);
    assert.deepEqual(readdirSync(at("new/site")), ["model.ejnr"]);
  });

  test("publish takes a catalog, an epsilon and pipes", async () => {
    written("products.csv", "sku,title\nRARE,A locket\nNEW,A new thing\n");
    const line = "publish - --catalog products.csv --epsilon 4 --out - --json";
    const { bytes, err } = await ejnr(line, gzipSync(ORDERS));
    const model = await Recommender.load(bytes);
    assert.deepEqual(
      [model.published.guarantee.epsilon, model.item("RARE").title],
      [4, "A locket"],
    );
    assert.deepEqual(JSON.parse(err).leftOut.items, []);
    assert.match(
      (await ejnr("publish orders.csv --epsilon inf -o exact.ejnr")).out,
      /Privacy +NONE/,
    );
  });

  test("a publish that fails leaves the old model, and one that works replaces it whole", async () => {
    const { ino } = statSync(at(written("old.ejnr", "old")));
    written("few.csv", "user,item\na,x\nb,x\n");
    assert.equal((await ejnr("publish few.csv --out old.ejnr")).status, 1);
    assert.equal(readFileSync(at("old.ejnr"), "utf8"), "old");
    assert.equal((await ejnr("publish orders.csv --out old.ejnr")).status, 0);
    assert.notEqual(statSync(at("old.ejnr")).ino, ino);
  });

  test("Ctrl-C ends it by the signal, and nothing is written", async () => {
    const child = start(["publish", "-", "--out", "stopped.ejnr"]);
    // More than a pipe holds, so it has begun to read by the time that this has gone.
    await new Promise((resolve) => child.stdin.write(ORDERS, resolve));
    child.kill("SIGINT");
    assert.deepEqual(await once(child, "close"), [null, "SIGINT"]);
    assert.ok(!readdirSync(folder).some((name) => name.startsWith("stopped")));
  });

  test("evaluate tests by time, beside recent popularity", async () => {
    const { byTime, answers } = await json("evaluate orders.csv --count 2 --sample 200");
    assert.deepEqual([byTime, answers.length], [true, 3]);
    for (const { question, results } of answers) {
      const labels = results.map(({ label }) => label);
      assert.deepEqual(labels, ["Popular lately", "Full model", "Published model"]);
      const [popular, ...models] = results.map(({ hitRate }) => hitRate);
      assert.ok(Math.min(...models) > 2 * popular, question);
    }
  });

  test("evaluate asks for the next item where there are times but no orders", async () => {
    const { answers } = await json("evaluate orders.csv --ignore order --sample 20");
    assert.match(answers.at(-1).question, /last item/);
    assert.equal(answers.at(-1).results.length, 3);
  });

  test("evaluate says when it has no times, or too few people for a private model", async () => {
    const rows = Array.from({ length: 60 }, (_, n) => `u${n % 10},i${(n * 7) % 23}`);
    const { status, out } = await ejnr("evaluate -", ["user,item", ...rows].join("\n"));
    assert.equal(status, 0);
    for (const said of [
      /not be split by time/,
      /Most popular +\d+%/,
      /No published model/,
      /rough/,
      /beat popularity in 0 of \d tests?.\nWith a --catalog/,
    ]) {
      assert.match(out, said);
    }
    assert.doesNotMatch(out, /loadRatings|Infinity/);
  });

  test("evaluate's table has the figures of its JSON, for lists longer than the catalog too", async () => {
    const line = "evaluate orders.csv --count 500 --sample 50 --epsilon inf";
    const [{ out }, { answers }] = [await ejnr(line), await json(line)];
    const shown = Array.from(out.matchAll(/Full model +(\S+)% +(\S+)% +(\S+)/g), (row) =>
      row.slice(1).map(Number),
    );
    const percent = (share) => Number((100 * share).toPrecision(2));
    assert.deepEqual(
      shown,
      answers.map(({ results: [, { hitRate, precision, ndcg }] }) => [
        percent(hitRate),
        percent(precision),
        Number(ndcg.toFixed(3)),
      ]),
    );
    assert.match(out, /beat popularity in 3 of 3 tests.\n$/);
  });

  test("inspect tells data, a published model and a saved one apart", async () => {
    const ratings = await loadRatings(at("orders.csv"));
    assert.deepEqual((await json("inspect orders.csv")).summary, ratings.summary);
    const published = await json("inspect -", readFileSync(at("model.ejnr")));
    assert.deepEqual([published.type, published.items], ["published", 60]);
    const saved = (await Recommender.fit(ratings)).save();
    assert.match((await ejnr("inspect -", saved)).out, /every person's id/);
  });

  test("recommend gives titles and reasons", async () => {
    const { out, err } = await ejnr("recommend model.ejnr --item 7a --item 7b --item typo -n 1");
    assert.match(out, /^ +1 +7c +Kit7 part c +.* Kit7 part [ab]\n$/);
    assert.equal(err, 'warning: the model has no item "typo"\n');
    const picks = await json("recommend orders.csv --user c7 --repeats -n 3");
    assert.deepEqual(picks.map(({ item }) => item).sort(), ["7a", "7b", "7c"]);
  });

  test("recommend --all gives what the package does, and stops when its reader leaves", async () => {
    const model = await Recommender.fit(await loadRatings(at("orders.csv")));
    const expected = model.recommend("c7", { count: 2, repeats: true }).map(({ item }) => item);
    const line = "recommend orders.csv --all --repeats -n 2";
    const rows = csvParse((await ejnr(line)).out);
    assert.equal(rows.length, 6000);
    assert.deepEqual(
      rows.filter(({ user }) => user === "c7").map(({ item }) => item),
      expected,
    );
    const { picks } = (await json(line)).find(({ user }) => user === "c7");
    assert.deepEqual(
      picks.map(({ item }) => item),
      expected,
    );

    const child = start(["recommend", "orders.csv", "--all"]);
    child.stdout.once("data", () => child.stdout.destroy());
    assert.deepEqual(await Promise.all([text(child.stderr), once(child, "close")]), [
      "",
      [0, null],
    ]);
  });

  test("titles stay text in a terminal and in a spreadsheet", async () => {
    const title = '=HYPERLINK(""x"")\u001b[2J\u009b\u202e';
    const data = `user,item,title\n@a,x,Tea\nb,x,Tea\nb,y,"${title}"\n`;
    for (const line of [
      "inspect -",
      "inspect - --json",
      "recommend - --user @a",
      "recommend - --all",
    ]) {
      const { out } = await ejnr(line, data);
      assert.match(out, /HYPERLINK/);
      assert.ok(![..."\u001b\u009b\u202e"].some((control) => out.includes(control)), line);
    }
    const [row] = csvParse((await ejnr("recommend - --all", data)).out);
    assert.deepEqual([row.user, row.title.slice(0, 15)], ["'@a", `'=HYPERLINK("x"`]);
  });

  for (const [data, advice, flags] of [
    [
      "Wer,Was,Wo,Wie,Warum\nanna,Tee,hier,so,darum\n",
      /--user-column and --item-column.*Its columns:\n +1 +Wer +anna/s,
      "--user-column wer --item-column 2",
    ],
    ["user,item,date\na,x,01/02/2024\n", /--day-first or --month-first/, "--month-first"],
    ["user,item,date\na,x,2024-01-31\nb,x,soon\n", /--ignore time/, "--ignore time"],
    ["user,item,rating\na,x,4\nb,x,NA\n", /--missing skip/, "--missing skip"],
    [
      `user,item,rating\n${"a,x,1\nb,x,2\nc,x,3\nd,x,4\ne,x,5\n".repeat(400)}f,x,99\n`,
      /--unrated=99.*--scale/,
      "--unrated=99",
    ],
  ]) {
    test(`an error names ${flags}, which mends it`, async () => {
      const { status, out, err } = await ejnr("inspect -", data);
      assert.deepEqual([status, out], [1, ""]);
      assert.match(err, advice);
      assert.doesNotMatch(err, /columns\.\w|columns option|dayFirst|set \w+ to/);
      assert.equal((await ejnr(`inspect - ${flags}`, data)).status, 0);
    });
  }

  for (const [line, status, message] of [
    ["", 2, /Usage: ejnr/],
    ["publsh", 2, /Did you mean publish/],
    ["publish orders.csv", 2, /--out/],
    ["publish orders.csv --out ./orders.csv", 2, /would overwrite/],
    ["publish --out other.csv orders.csv", 2, /would overwrite other.csv/],
    ["publish orders.csv --out .", 2, /must name a file/],
    ["publish orders.csv --out folder/", 2, /must name a file/],
    ["publish orders.csv --out orders.csv/model", 1, /could not be written/],
    ["publish orders.csv -o x --epsilon 0", 2, /--epsilon must/],
    ["publish columns.csv -o x", 1, /columns.csv could not be read/],
    ["evaluate model.ejnr", 2, /is a model/],
    ["evaluate -", 1, /^error: /],
    ["inspect - --catalog -", 2, /only once/],
    ["recommend model.ejnr --all", 2, /knows no people/],
    ["recommend model.ejnr --item typo", 1, /no item "typo"/],
    ["recommend model.ejnr --diversity 3", 2, /--diversity must/],
    ["recommend orders.csv --user nobody", 1, /no user "nobody".* such as "c\d+"/],
  ]) {
    test(`"ejnr ${line}" fails with status ${status}`, async () => {
      const result = await ejnr(line);
      assert.deepEqual([result.status, result.out], [status, ""]);
      assert.match(result.err, message);
      assert.doesNotMatch(result.err, /\n +at /);
    });
  }

  test("a title column that is not there is warned of", async () => {
    const { status, err } = await ejnr("inspect other.csv --title-column typo");
    assert.deepEqual([status, err.split(",")[0]], [0, "warning: --title-column names no column"]);
  });

  test("help and the version go to standard output", async () => {
    const [help, version] = [await ejnr("publish --help"), await ejnr("--version")];
    assert.deepEqual([help.status, version.status], [0, 0]);
    assert.match(help.out, /--epsilon/);
    assert.match(version.out, /^\d+\.\d+\.\d+\n$/);
  });

  test("progress shows on a terminal, and is wiped at the end", async () => {
    const asTerminal = `
      import { WriteStream } from "node:tty";
      const { cursorTo, clearLine } = WriteStream.prototype;
      Object.assign(process.stderr, { isTTY: true, cursorTo, clearLine });
      process.env.TERM = "xterm";`;
    const flags = ["--import", `data:text/javascript,${encodeURIComponent(asTerminal)}`];
    const { err } = await ejnr("inspect orders.csv", "", flags);
    assert.match(err, /Reading… 100%/);
    assert.ok(err.endsWith("\u001b[1G\u001b[0K"));
  });
});
