// Downloads, with a loopback server in the place of every outside host.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { test } from "node:test";
import { promisify } from "node:util";
import { strToU8, unzipSync, zipSync } from "fflate";
import { fetchDatasets } from "../../scripts/lib/download.js";
import { root, which } from "../../scripts/lib/shell.js";
import { listen } from "../support/server.js";

const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

const ORIGINAL = zip({ "tiny/": "", "tiny/u.data": "1\t2\t5\t0\n" });
const WHEEL = zip({
  "tiny/tiny.inter": "user_id:token\titem_id:token\n1\t2\n",
  "tiny-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n",
  "tiny-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any\n",
});

for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) delete process.env[name];

/** An empty cache, and a list with one dataset whose host behaves as `host.respond` says. */
async function setUp(t, respond) {
  const folder = mkdtempSync(join(tmpdir(), "ejnr-data-"));
  const host = { respond, requests: 0 };
  const server = await listen((_, response) => {
    host.requests++;
    host.respond(response);
  });
  t.after(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });
  const log = t.mock.method(console, "error", () => {});
  const dataset = { name: "tiny", url: `${server.url}tiny.zip`, sha256: sha256(ORIGINAL) };
  const sources = { timeoutSeconds: 1, datasets: [dataset] };
  const cache = join(folder, "cache");
  return {
    ...{ folder, host, dataset, sources },
    fetch: () => fetchDatasets(sources, cache),
    cached: (name = "") => readdirSync(join(cache, name)),
    printed: () => log.mock.calls.map((call) => call.arguments[0]).join("\n"),
  };
}

test("a dataset is downloaded once", async (t) => {
  const { fetch, cached, host } = await setUp(t, (response) => response.end(ORIGINAL));
  await fetch();
  await fetch();
  assert.deepEqual(cached("tiny"), ["u.data"]);
  assert.equal(host.requests, 1);
});

for (const [fault, respond, reason] of [
  ["other bytes", (response) => response.end(WHEEL), /checksum/],
  ["an error page", (response) => response.writeHead(503).end(), /HTTP 503/],
  ["a dropped connection", (response) => response.destroy(), /unavailable/],
  ["silence", () => {}, /no answer for 1 s/],
  ["a stalled body", (response) => response.write("PK"), /no answer for 1 s/],
]) {
  test(`a host that gives ${fault} is reported, and nothing is kept`, async (t) => {
    const { fetch, cached, printed } = await setUp(t, respond);
    await fetch();
    assert.deepEqual(cached(), []);
    assert.match(printed(), reason);
  });
}

test("downloads go through the proxy that the environment names", async (t) => {
  const { fetch, cached, dataset, folder, host } = await setUp(t, (response) =>
    response.end(ORIGINAL),
  );
  const { host: origin, port } = new URL(dataset.url);
  const [proxy, tunnels] = [await listen(() => {}), []];
  proxy.onConnect((request, client) => {
    tunnels.push(request.url);
    const server = connect(port, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    pipeline(client, server, client, () => {});
  });
  t.after(proxy.close);
  const fetchWith = async (env) => {
    rmSync(join(folder, "cache"), { recursive: true, force: true });
    Object.assign(process.env, env);
    await fetch();
    for (const name in env) delete process.env[name];
    return [tunnels.splice(0), cached()];
  };

  assert.deepEqual(await fetchWith({ HTTP_PROXY: proxy.url }), [[origin], ["tiny"]]);
  assert.deepEqual(await fetchWith({ HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1" }), [
    [],
    ["tiny"],
  ]);
  // The host speaks no TLS, so this download fails, but only once it is through the tunnel.
  dataset.url = dataset.url.replace("http:", "https:");
  assert.deepEqual(await fetchWith({ HTTPS_PROXY: proxy.url }), [[origin], []]);
  assert.equal(host.requests, 2);
});

const skip = !which("python3", "python") && "needs Python";
test("a wheel stands in until the host is back", { skip }, async (t) => {
  const { fetch, cached, dataset, host, folder } = await setUp(t, (response) => response.destroy());
  writeFileSync(join(folder, "tiny-1.0-py3-none-any.whl"), WHEEL);
  Object.assign(process.env, { PIP_NO_INDEX: "1", PIP_FIND_LINKS: folder });
  dataset.wheel = { requirement: "tiny==1.0", sha256: sha256(WHEEL), files: ["tiny/tiny.inter"] };

  await fetch();
  assert.deepEqual(cached("tiny"), ["tiny.inter"]);

  host.respond = (response) => response.end(ORIGINAL);
  await fetch();
  assert.deepEqual(cached("tiny"), ["u.data"]);
});

test("with EJNR_DATA nothing is downloaded, and only listed data is redistributable", async (t) => {
  const { folder, sources, host } = await setUp(t, (response) => response.end(ORIGINAL));
  sources.datasets.push({ name: "open", title: "Open", redistributable: true });
  writeFileSync(join(folder, "sources.json"), JSON.stringify(sources));
  writeFileSync(join(folder, "open.zip"), ORIGINAL);
  mkdirSync(join(folder, "own"));
  writeFileSync(join(folder, "own/ratings.csv"), "a,x,5\n");

  const script = `
    import { localDatasets, setUpData } from "./scripts/lib/data.js";
    await setUpData();
    const lists = [await localDatasets(), await localDatasets({ redistributableOnly: true })];
    console.log(JSON.stringify(lists));`;
  const { stdout } = await promisify(execFile)("node", ["--input-type=module", "-e", script], {
    cwd: root,
    env: { ...process.env, EJNR_DATA: folder, EJNR_SOURCES: join(folder, "sources.json") },
  });
  const [all, redistributable] = JSON.parse(stdout);

  assert.equal(host.requests, 0);
  assert.deepEqual(
    all.map(({ title }) => title),
    ["Open", "own"],
  );
  assert.deepEqual(redistributable, [all[0]]);
  assert.deepEqual(Object.keys(unzipSync(readFileSync(all[1].zip))), ["own/", "own/ratings.csv"]);
});
