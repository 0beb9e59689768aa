// The packed package, installed outside the checkout and used with no configuration.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import * as vite8 from "vite";
import * as vite7 from "vite7";
import webpack from "webpack";
import { launch } from "../../scripts/lib/browsers.js";
import { npm, tool } from "../../scripts/lib/packages.js";
import { serve } from "../support/server.js";
import { installTarball } from "../support/tarball.js";

const RESULT = "result: teapot by simd, teapot by simd";
const STRICT = {
  "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
};

const { project, tarball, at, run } = installTarball(new URL("app", import.meta.url));
const browsers = {};

before(async () => {
  for (const name of ["chromium", "firefox"]) browsers[name] = await launch(name);
});

after(async () => {
  for (const browser of Object.values(browsers)) await browser.close();
});

async function resultAt(url, browser = "chromium") {
  const page = await browsers[browser].newPage();
  const result = new Promise((resolve, reject) => {
    page.on("console", (line) => line.text().startsWith("result") && resolve(line.text()));
    page.on("pageerror", reject);
    setTimeout(reject, 60_000, new Error("the page gave no result")).unref();
  });
  await Promise.all([page.goto(url), result]).finally(() => page.close());
  return result;
}

async function resultIn(mounts, browser) {
  const server = await serve(mounts, STRICT);
  return resultAt(server.url, browser).finally(server.close);
}

test("in Node", () => {
  assert.equal(run("node", ["main.js"]).trim(), RESULT);
});

for (const vite of [vite7, vite8]) {
  const config = { root: project, logLevel: "warn", build: { outDir: "vite" } };

  test(`in the dev server of Vite ${vite.version}`, async (t) => {
    const dev = await vite.createServer(config);
    t.after(() => dev.close());
    await dev.listen();
    assert.equal(await resultAt(dev.resolvedUrls.local[0]), RESULT);
  });

  test(`in a build by Vite ${vite.version}`, async () => {
    await vite.build(config);
    assert.equal(await resultIn({ "/": at("vite") }), RESULT);
  });
}

test("in a webpack build", async () => {
  const config = {
    mode: "production",
    context: project,
    entry: "./main.js",
    output: { path: at("webpack") },
  };
  const stats = await promisify(webpack)({ ...config, performance: false });
  assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString());
  writeFileSync(at("webpack/index.html"), '<!doctype html><script src="main.js"></script>');
  assert.equal(await resultIn({ "/": at("webpack") }), RESULT);
});

for (const browser of ["chromium", "firefox"]) {
  test(`with no bundler, in ${browser}`, async () => {
    const script = readFileSync(at("main.js"), "utf8")
      .replace('"ejnr"', '"./node_modules/ejnr/dist/index.js"')
      .replace('"ejnr/worker"', '"./node_modules/ejnr/dist/worker/index.js"');
    writeFileSync(at("plain.js"), script);
    assert.equal(await resultIn({ "/main.js": at("plain.js"), "/": project }, browser), RESULT);
  });
}

test("every link in its docs leads to a file that it holds", () => {
  const installed = at("node_modules/ejnr");
  const pages = readdirSync(installed, { recursive: true }).filter((name) => name.endsWith(".md"));
  const links = pages.flatMap((page) => {
    const found = readFileSync(join(installed, page), "utf8").matchAll(
      /\]\((?!https?:|#)([^)#]+)/g,
    );
    return Array.from(found, ([, link]) => join(page, "..", link));
  });
  assert.ok(links.includes(join("docs", "guide.md")));
  assert.deepEqual(
    links.filter((link) => !existsSync(join(installed, link))),
    [],
  );
});

test("it holds the example's source, and nothing that running the example has left there", () => {
  // A shop that tries the example puts its real orders there.
  const copy = at("used");
  cpSync(at("node_modules/ejnr"), copy, { recursive: true });
  writeFileSync(join(copy, "examples/shop/export.csv"), "user,item\n");
  // Some versions of npm run the build in spite of --ignore-scripts, and this copy has none.
  run(...npm("pkg", "delete", "scripts", "--prefix", copy));
  const [{ files }] = JSON.parse(
    run(...npm("pack", "--dry-run", "--json", "--ignore-scripts", copy)),
  );
  const isPacked = (name) => files.some(({ path }) => path === `examples/shop/${name}`);
  assert.deepEqual(["src/picks.ts", "products.csv", "export.csv"].map(isPacked), [
    true,
    true,
    false,
  ]);
});

test("its types serve a strict project", () => {
  assert.equal(
    run(...tool("typescript:tsc", "--strict", "--noEmit", "--module", "nodenext", "types.ts")),
    "",
  );
});

test("publint and arethetypeswrong find nothing", () => {
  assert.match(run(...tool("publint", "--strict", tarball)), /All good/);
  const options = ["--profile", "esm-only", "--entrypoints", ".", "worker"];
  assert.doesNotThrow(() => run(...tool("@arethetypeswrong/cli:attw", tarball, ...options)));
});
