import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Readable } from "node:stream";
import { test } from "node:test";
import { serialize } from "node:v8";
import threads from "node:worker_threads";
import * as local from "ejnr";
import * as remote from "ejnr/worker";
import { outcomes } from "../support/odd-arguments.js";
import { BASE, randomRows } from "../support/rows.js";
import { listen } from "../support/server.js";

const KNN = { method: "user-knn" };
const MANY = randomRows(40_000, 3000, 200);
const fit = async (ejnr, rows, options) =>
  ejnr.Recommender.fit(await ejnr.loadRatings(rows), options);
/** Takes seconds, unless it is stopped. */
const slowModel = (ejnr) => fit(ejnr, MANY, { ...KNN, kernel: "sparse" });

test("the worker offers every function of the package", () => {
  const classes = ["Ratings", "Recommender", "EjnrError"];
  const missing = (a, b) =>
    Object.getOwnPropertyNames(a).filter((key) => typeof a[key] === "function" && !b[key]);
  assert.deepEqual(
    missing(local, remote).filter((key) => !classes.includes(key)),
    [],
  );
  assert.deepEqual(missing(local.Recommender, remote.Recommender), []);
});

test("it gives the same answers", async () => {
  const [here, there] = [await fit(local, BASE, KNN), await fit(remote, BASE, KNN)];
  assert.deepEqual(there.settings, here.settings);
  for (const [method, ...args] of [
    ["recommend", [{ item: "x", rating: 5 }], { count: 2 }],
    ["explain", "a", "p"],
    ["rate", "d", "x", 4],
    ["similarUsers", "d"],
    ["neighborGraph", { k: 2 }],
  ]) {
    assert.deepEqual(await there[method](...args), await here[method](...args), method);
  }
});

test("every kind of source reaches it", async (t) => {
  const csv = "user,item,rating\na,x,5\nb,x,4\n";
  const server = await listen((request, response) =>
    request.url === "/r.csv" ? response.end(csv) : response.writeHead(404).end(),
  );
  t.after(server.close);
  const [url, bytes] = [`${server.url}r.csv`, Buffer.from(csv)];
  const streams = [new Blob([csv]).stream(), Readable.from([bytes]), await fetch(url)];
  for (const source of [url, new URL(url), bytes, [{ name: "r.csv", bytes }], ...streams]) {
    assert.equal((await remote.loadRatings(source)).summary.ratings, 2);
  }
  await assert.rejects(remote.loadRatings(await fetch(`${server.url}gone.csv`)), {
    code: "fetch-failed",
    message: /gone.csv.*404/,
  });
  const broken = new File([`${csv}c,x,four\n`], "mine.csv");
  await assert.rejects(remote.loadRatings(broken), { message: /mine.csv/ });
});

test("odd arguments mean the same with and without it", async () => {
  const [here, there] = [await outcomes(local), await outcomes(remote)];
  assert.deepEqual(there, here);
  assert.deepEqual(here["a getter"], [{ item: "x", rating: 2 }]);
  assert.equal(here["carriage returns"].code, "invalid-argument");
});

test("long lists and large buffers cross in pieces, both ways and in order", async (t) => {
  const posts = t.mock.method(threads.Worker.prototype, "postMessage");
  const lines = MANY.map(({ user, item, rating }) => `${user},${item},${rating},${"-".repeat(99)}`);
  const bytes = Buffer.from(["user,item,rating,note", ...lines].join("\n"));
  const expected = await (await local.loadRatings(MANY)).users();
  for (const source of [MANY, bytes]) {
    posts.mock.resetCalls();
    assert.deepEqual(await (await remote.loadRatings(source)).users(), expected);
    const sizes = posts.mock.calls.map((call) => serialize(call.arguments[0]).length);
    assert.ok(Math.max(...sizes) < serialize(source).length / 2);
  }

  const model = await fit(remote, BASE, KNN);
  const exclude = Array.from({ length: 20_000 }, (_, n) => `none ${n}`);
  const [before] = await Promise.all([model.recommend("a", { exclude }), model.rate("a", "p", 1)]);
  assert.equal(before[0].item, "p");
});

test("errors keep their class, code and message, and the model works after them", async () => {
  const model = await fit(remote, BASE, KNN);
  await assert.rejects(model.recommend("nobody"), remote.EjnrError);
  await assert.rejects(model.recommend("nobody"), { code: "unknown-user", message: /nobody/ });
  await assert.rejects(model.recommend(Symbol()), { code: "invalid-argument" });
  assert.equal((await model.recommend("a"))[0].item, "p");
  await model.dispose();
  await assert.rejects(model.recommend("a"), { code: "disposed" });
});

test("all progress arrives before the result", async () => {
  const fractions = [];
  const model = await fit(remote, MANY, KNN);
  await model.neighborGraph({ onProgress: ({ fraction }) => fractions.push(fraction) });
  assert.equal(fractions.at(-1), 1);
  assert.deepEqual(
    fractions,
    fractions.toSorted((a, b) => a - b),
  );
});

test("a signal stops a call, before it starts or part of the way", async () => {
  const model = await slowModel(remote);
  await assert.rejects(model.neighborGraph({ signal: AbortSignal.abort() }), { code: "aborted" });

  const controller = new AbortController();
  const onProgress = () => controller.abort("enough");
  const graph = model.neighborGraph({ signal: controller.signal, onProgress });
  await assert.rejects(graph, { code: "aborted", cause: "enough" });
  await model.rate("0", "0", 5);
});

test("a handle is refused by another worker", async (t) => {
  const other = remote.startWorker();
  t.after(other.terminate);
  await assert.rejects(other.Recommender.fit(await remote.loadRatings(BASE)), {
    code: "invalid-argument",
  });
});

test("terminating rejects pending and later calls", async () => {
  const worker = remote.startWorker({ build: "scalar" });
  assert.equal((await worker.engineInfo()).build, "scalar");
  const model = await slowModel(worker);
  await assert.rejects(model.neighborGraph({ onProgress: worker.terminate }), {
    code: "worker-failed",
  });
  await assert.rejects(model.recommend("0"), { code: "worker-failed" });
  await model.dispose();
});

test("when the shared worker dies its calls reject, and a new one takes over", async (t) => {
  const posts = t.mock.method(threads.Worker.prototype, "postMessage");
  const model = await slowModel(remote);
  const kill = () => posts.mock.calls[0].this.terminate();
  await assert.rejects(model.neighborGraph({ onProgress: kill }), { code: "worker-failed" });
  assert.equal((await remote.loadRatings(BASE)).summary.ratings, 10);
});

test("Node waits for a call, but not for an idle worker", () => {
  const script = `
    import { loadRatings } from "ejnr/worker";
    loadRatings([{ user: 1, item: 2 }]).then(({ summary }) => console.log(summary.ratings));`;
  const options = { encoding: "utf8", timeout: 30_000 };
  assert.equal(execFileSync("node", ["--input-type=module", "-e", script], options), "1\n");
});
