// Where ratings come from, how they are packed, and the limits on both.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { loadRatings } from "ejnr";
import { zipSync } from "fflate";
import { file, input, read, refuses, spelled } from "../support/files.js";
import { listen } from "../support/server.js";

const TEXT = "1,10,4\n2,10,2\n";
const RATINGS = "1:10=4 2:10=2";
const bytes = Buffer.from(TEXT);

/** A stream that never ends, and that notes when it is cancelled. */
function endless(first, piece) {
  const stream = new ReadableStream({
    start: (controller) => controller.enqueue(Buffer.from(first)),
    pull: (controller) => (piece ? controller.enqueue(piece) : new Promise(() => {})),
    cancel: () => Object.assign(stream, { cancelled: true }),
  });
  return stream;
}

test("every kind of source gives the same ratings", async (t) => {
  const server = await listen((_, response) => response.end(TEXT));
  t.after(server.close);
  const url = input("recbole.inter");
  const sources = [
    [1, 2].map((user) => ({ user, item: 10, rating: 6 - 2 * user })),
    bytes,
    new Uint8Array(bytes).buffer,
    new Blob([TEXT]),
    new File([TEXT], "a.csv"),
    new Response(TEXT),
    new Blob([TEXT]).stream(),
    Readable.from([...TEXT]),
    createReadStream(url),
    url,
    url.href,
    fileURLToPath(url),
    server.url,
    new URL(server.url),
    `data:,${encodeURIComponent(TEXT)}`,
    [file("1,10,4"), new Blob(["2,10,2"])],
    gzipSync(TEXT),
    Buffer.concat([gzipSync("1,10,4\n"), gzipSync("2,10,2\n")]),
    zipSync({ "a.csv": bytes }, { level: 0 }),
    zipSync({
      set: { "a.csv.gz": gzipSync(TEXT), README: bytes.subarray(9), "._a": bytes.subarray(9) },
    }),
  ];
  for (const [place, source] of sources.entries()) {
    assert.equal(spelled(await loadRatings(source)), RATINGS, `source ${place}`);
  }
});

test("a source that fails is named", async (t) => {
  const server = await listen((request, response) => {
    if (request.url.startsWith("/gone")) return response.writeHead(404).end("a,b\n");
    response.writeHead(200, { "content-length": 100 }).write(TEXT, () => response.destroy());
  });
  t.after(server.close);
  await refuses(loadRatings(`${server.url}gone?key=1`), "fetch-failed", /gone could not.*404/);
  await refuses(loadRatings(`${server.url}cut`), "fetch-failed", /cut could not be read/);
  await refuses(loadRatings(input("absent.csv")), "fetch-failed", /absent.csv/);
  await refuses(loadRatings(TEXT), "invalid-argument", /new Blob/);
  await refuses(loadRatings(), "invalid-argument", /must be bytes/);
  await refuses(loadRatings([]), "no-ratings", /no ratings/);
  const row = { user: 1, item: 1 };
  await refuses(loadRatings([row, { user: 2 }]), "invalid-argument", /^rows\[1\]: the item/);
  await refuses(loadRatings([{ ...row, rating: "4" }]), "invalid-rating", /^rows\[0\]/);
  await refuses(
    loadRatings([{ ...row, rating: 7 }], { scale: [1, 5] }),
    "invalid-rating",
    /^rows\[0\]/,
  );
});

test("damaged archives are refused", async () => {
  const zip = Buffer.from(zipSync({ "in.csv": bytes }, { level: 0 }));
  const altered = Buffer.from(zip.toString("latin1").replace("2,10,2", "2,10,5"), "latin1");
  await refuses(read(altered), "invalid-file", /^data.csv: in.csv: the zip cannot be unpacked/);
  await refuses(read(zip.subarray(0, -9)), "invalid-file", /the zip cannot be unpacked/);
  await refuses(
    read(gzipSync(TEXT).subarray(0, -3)),
    "invalid-file",
    /the gzip cannot be unpacked/,
  );
  await refuses(read(zipSync({ "a.zip": zip })), "invalid-file", /inner zip/);
  await refuses(read(zipSync({ "[Content_Types].xml": bytes })), "invalid-file", /workbook/);
  await refuses(
    read(zipSync({ "in.csv": Buffer.from("a,x,4\na,y,?") })),
    "invalid-file",
    /in.csv: line 2/,
  );
});

test("input past a limit is refused before it ends", async () => {
  const line = endless("a,x,4\n", Buffer.alloc(1 << 16, "a"));
  await refuses(loadRatings(line), "limit-exceeded", /line 2: the row is over/);
  assert.ok(line.cancelled);
  const quote = endless('a,x,4\nb,"y', Buffer.alloc(1 << 16, "ab\n"));
  await refuses(loadRatings(quote), "limit-exceeded", /line 2: the row is over/);
  const blanks = gzipSync(Buffer.alloc(1 << 22, `${" ".repeat(999)}\n`));
  await refuses(loadRatings(endless("", blanks)), "limit-exceeded", /200 times its size/);
  await refuses(read(`${"a".repeat(1025)},x,4`), "limit-exceeded", /line 1: an id is longer/);

  const claim = Buffer.from(zipSync({ "a.csv": bytes }));
  claim.writeUInt32LE(4e9, claim.indexOf("PK\x01\x02") + 24);
  await refuses(read(claim), "limit-exceeded", /200 times its size/);
  const huge = new Response(claim, { headers: { "content-length": 2 ** 31 } });
  await refuses(loadRatings(huge), "limit-exceeded", /the zip is over/);
});

test("running out of memory is an error, and the engine goes on", () => {
  const script = `
    import { loadRatings } from "ejnr";
    async function* endless(header, row) {
      yield header;
      for (let n = 0; ; n += 1000) yield Array.from({ length: 1000 }, (_, at) => row(n + at)).join("");
    }
    for (const source of [
      endless("user,item\\n", () => "1,1\\n"),
      endless("user,item\\n", (n) => "u" + n + ",1\\n"),
      endless("item,title,genres\\n", (n) => n + ",A title of some length,a|b|c\\n"),
    ]) console.log(await loadRatings(source).catch((error) => error.code));
    console.log((await loadRatings(Buffer.alloc(6e5, "1,1,1\\n"))).summary.duplicates);`;
  const flags = ["--wasm-max-mem-pages=256", "--input-type=module", "--eval", script];
  const printed = execFileSync(process.execPath, flags).toString();
  assert.equal(printed, `${"out-of-memory\n".repeat(3)}99999\n`);
});

test("progress only rises, and ends at 1", async () => {
  const text = Buffer.alloc(6e6, "1,2,3\n");
  const fractions = [];
  const files = [file(text), zipSync({ "a.csv": text }, { level: 0 })];
  await loadRatings(files, { onProgress: ({ fraction }) => fractions.push(fraction) });
  assert.ok(fractions.some((fraction) => fraction > 0 && fraction < 1));
  assert.ok(fractions.every((fraction, at) => at === 0 || fraction > fractions[at - 1] - 1e-9));
  assert.equal(fractions.at(-1), 1);
});

test("an abort ends a busy read, and a stalled one", async () => {
  for (const piece of [Buffer.alloc(6e4, "1,2,3\n"), undefined]) {
    const [stream, controller] = [endless(TEXT, piece), new AbortController()];
    setTimeout(() => controller.abort(), 20);
    await refuses(loadRatings(stream, { signal: controller.signal }), "aborted", /aborted/);
    assert.ok(stream.cancelled);
  }
  await refuses(loadRatings(bytes, { signal: AbortSignal.abort() }), "aborted", /aborted/);
  assert.equal(await read(TEXT), RATINGS);
});
