// Loading the wasm, and its memory.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { configure, engineInfo, loadRatings, Recommender } from "ejnr";
import { startWorker } from "ejnr/worker";
import { BASE, randomRows } from "../support/rows.js";
import { listen } from "../support/server.js";

const WASM = new URL(import.meta.resolve("ejnr/scalar.wasm"));

/** Loads ratings in a new instance of the engine. */
async function loadWith(wasm) {
  const worker = startWorker({ build: "scalar", wasm });
  return (await worker.loadRatings(BASE).finally(worker.terminate)).summary.ratings;
}

test("the wasm can be given as bytes, a module, a path or a URL", async () => {
  const bytes = readFileSync(WASM);
  for (const wasm of [bytes, await WebAssembly.compile(bytes), fileURLToPath(WASM), WASM]) {
    assert.equal(await loadWith(wasm), 10);
  }
});

test("a missing wasm file is an error with its URL, and a later try can succeed", async (t) => {
  let respond = (response) => response.writeHead(404).end("<h1>Not found</h1>");
  const server = await listen((_, response) => respond(response));
  t.after(server.close);
  t.after(() => configure({}));
  const wasm = `${server.url}engine.wasm`;
  const failure = { code: "engine-failed", message: new RegExp(wasm) };
  configure({ build: "scalar", wasm });
  await assert.rejects(loadRatings(BASE), failure);

  // A single-page host answers every path with its page.
  t.mock.method(console, "warn", () => {});
  respond = (response) => response.writeHead(200, { "content-type": "text/html" }).end("<h1>");
  await assert.rejects(loadRatings(BASE), failure);

  respond = (response) =>
    response.writeHead(200, { "content-type": "application/octet-stream" }).end(readFileSync(WASM));
  assert.equal((await loadRatings(BASE)).summary.ratings, 10);
});

test("bad engine options are refused", async () => {
  for (const options of [{ biuld: "simd" }, { build: "avx" }, { wasm: WASM }, "simd"]) {
    assert.throws(() => configure(options), { code: "invalid-option" });
  }
  assert.equal((await engineInfo()).build, "simd");
});

test("the build that only serves gives a published model's usual answers", async (t) => {
  const fitted = await Recommender.fit(await loadRatings(randomRows(3000, 100, 60)));
  const worker = startWorker();
  t.after(worker.terminate);
  const [full, small] = [
    await Recommender.load(fitted.publish({ epsilon: Infinity })),
    await worker.Recommender.load(fitted.publish({ epsilon: Infinity })),
  ];
  const profile = [
    { item: 1, rating: 5 },
    { item: 2, rating: 1 },
  ];
  for (const [method, ...args] of [
    ["recommend", profile],
    ["explain", profile, 3],
    ["similarItems", 3],
    ["save"],
  ]) {
    assert.deepEqual(await small[method](...args), full[method](...args), method);
  }
  for (const [method, ...args] of [
    ["rate", 1, 1],
    ["refresh"],
    ["neighborGraph"],
    ["similarUsers", profile],
    ["publish"],
  ]) {
    await assert.rejects(small[method](...args), { code: "unsupported" }, method);
  }
  // The full build joins it when it is needed.
  assert.equal((await (await worker.Recommender.load(fitted.save())).recommend(1)).length, 10);
});

test("100,000 queries leave memory flat", async () => {
  const model = await Recommender.fit(await loadRatings(BASE));
  const query = (n) => model.recommend([{ item: "x", rating: 1 + (n % 5) }, { item: `new ${n}` }]);
  for (let n = 0; n < 1000; n++) query(n);
  const before = await engineInfo();
  for (let n = 0; n < 100_000; n++) query(n);
  assert.deepEqual(await engineInfo(), before);
});

test("a result is intact after memory grows", async () => {
  const model = await Recommender.fit(await loadRatings(BASE));
  const graph = await model.neighborGraph({ k: 2 });
  const [copy, before] = [structuredClone(graph), await engineInfo()];
  await loadRatings(randomRows(1e6, 5000, 5000));
  assert.ok((await engineInfo()).memoryBytes > before.memoryBytes);
  assert.ok(graph.neighbors.length > 0);
  assert.deepEqual(graph, copy);
});

test("bad calls do not ruin a model", async () => {
  const model = await Recommender.fit(await loadRatings(BASE));
  assert.throws(() => model.rate("a", "p", Number.NaN), { code: "invalid-rating" });
  await assert.rejects(model.neighborGraph({ k: 0 }), { code: "invalid-option" });
  assert.equal(model.recommend("a")[0].item, "p");
});
