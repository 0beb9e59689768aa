// examples/shop, built from the packed package by its own scripts, and shopped in.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { launch } from "../../scripts/lib/browsers.js";
import { npm, tool } from "../../scripts/lib/packages.js";
import { root } from "../../scripts/lib/shell.js";
import { dataPath, needs } from "../support/data.js";
import { serve } from "../support/server.js";
import { installTarball } from "../support/tarball.js";
import { ORDERS } from "../support/timed-splits.js";

const STRICT = {
  "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
};
const example = join(root, "examples/shop");
const isSource = (path) => !/(node_modules|dist|public|package-lock\.json)$/.test(path);
const { project, at, run } = installTarball(example, isSource);
const requests = [];
let browser, server;

before(async () => {
  mkdirSync(at("node_modules/@types"));
  for (const name of ["preact", "@types/node"]) {
    symlinkSync(join(root, "node_modules", name), at(`node_modules/${name}`), "junction");
  }
  const { scripts } = JSON.parse(readFileSync(join(example, "package.json"), "utf8"));
  for (const name of ["orders", "model"]) run(...npm("exec", "--offline", "-c", scripts[name]));
  await build({ root: project, logLevel: "warn" });
  [server, browser] = [await serve({ "/": at("dist") }, STRICT), await launch("chromium")];
  server.onRequest((url) => url === "/favicon.ico" || requests.push(url));
});

after(async () => {
  await browser?.close();
  server?.close();
});

async function visit(t, { context, url = server.url } = {}) {
  context ??= await browser.createBrowserContext();
  const page = await context.newPage();
  t.after(() => page.close());
  await page.goto(url);
  await page.waitForSelector(".shelf");
  const shelf = async (title) =>
    (await page.waitForSelector(`section[aria-label="${title}"]`)).$$eval("li", (cards) =>
      Object.fromEntries(
        cards.map((card) => ["h3", ".reason"].map((part) => card.querySelector(part)?.textContent)),
      ),
    );
  const click = (selector, options) => page.locator(selector).click(options);
  return { page, context, shelf, click };
}

test("picks follow the visitor, and no request does", async (t) => {
  const { page, context, shelf, click } = await visit(t);
  const bestSellers = await shelf("Best sellers");
  assert.ok(!("Bamboo whisk" in bestSellers));
  const atFirst = requests.splice(0).sort();

  await click("nav ::-p-text(Tea)");
  await click("h3::-p-text(Ceremonial matcha)");
  const together = await shelf("Bought together");
  assert.equal(together["Bamboo whisk"], "Goes with Ceremonial matcha");
  await click(".product button");
  await click(".to-basket");
  assert.ok("Bamboo whisk" in (await shelf("Goes with your basket")));
  await click("::-p-text(Pretend to order)");
  assert.deepEqual(await shelf("Buy again"), { "Ceremonial matcha": "You bought it once" });
  const forYou = await shelf("For you");
  assert.ok("Bamboo whisk" in forYou && !("Ceremonial matcha" in forYou));
  assert.deepEqual(requests, []);

  // On a later visit the history is still there, and the server sees what it saw of a stranger.
  const later = await visit(t, { context });
  assert.deepEqual(await later.shelf("For you"), forYou);
  assert.deepEqual(requests.splice(0).sort(), atFirst);
  await later.click("::-p-text(Forget my orders)");
  await page.bringToFront();
  assert.deepEqual(await shelf("Best sellers"), bestSellers);
});

test("sold-out products stay off full shelves, and a double tap adds one product", async (t) => {
  const { page, click } = await visit(t);
  const soldOut = (place) =>
    page.evaluate(async (hash) => {
      location.hash = hash;
      await new Promise((resolve) => addEventListener("hashchange", () => setTimeout(resolve)));
      const labels = [...document.querySelectorAll(".shelf button")].map((it) => it.textContent);
      return [labels.filter((label) => label === "Sold out").length, labels.length];
    }, place);
  const products = Array.from({ length: 12 }, (_, n) => `product=COF-${`${n + 1}`.padStart(2, 0)}`);
  for (const place of products) assert.deepEqual(await soldOut(place), [0, 4]);
  await click("::-p-text(In stock)");
  let shown = 0;
  for (const place of products) shown += (await soldOut(place))[0];
  assert.ok(shown > 0);

  await click(".shelf button:enabled", { count: 2 });
  assert.equal(await page.$eval("output", (count) => count.textContent), "1");
});

test("it is accessible on a phone, in the light and in the dark", async (t) => {
  const { page } = await visit(t);
  await page.setViewport({ width: 360, height: 740 });
  await page.evaluate(createRequire(import.meta.url)("axe-core").source);
  for (const value of ["light", "dark"]) {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    const { violations } = await page.evaluate(() => axe.run({ preload: false }));
    assert.deepEqual(
      violations.map(({ id }) => id),
      [],
    );
  }
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("it ships no data but the model, and a visit takes at most 200 KB of code", async (t) => {
  const files = readdirSync(at("dist"), { recursive: true }).filter(extname);
  const data = files.filter((file) => !/\.(html|css|js|wasm)$/.test(file));
  assert.deepEqual(data, ["model.ejnr"]);

  requests.length = 0;
  await visit(t);
  const code = requests.filter((path) => /\.(js|wasm)$/.test(path));
  const sizes = code.map((path) => gzipSync(readFileSync(at(`dist${path}`))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(
    `${total} bytes gzipped: ${code.map((path, n) => `${path} ${sizes[n]}`).join(", ")}`,
  );
  assert.ok(code.some((path) => path.endsWith(".wasm")) && total <= 200_000);
});

test("it serves a real shop's raw export, published with no flag", needs(ORDERS), async (t) => {
  run(...npm("exec", "--offline", "--", "ejnr", "publish", dataPath(ORDERS), "--out", "real.ejnr"));
  const real = await serve({ "/model.ejnr": at("real.ejnr"), "/": at("dist") }, STRICT);
  t.after(real.close);
  const { shelf } = await visit(t, { url: `${real.url}#product=22423` });
  const together = Object.keys(await shelf("Bought together"));
  assert.equal(together.length, 4);
  assert.ok(
    together.some((title) => title.includes("REGENCY")),
    together.join(),
  );
});

test("its source is strictly typed", () => {
  assert.equal(run(...tool("typescript:tsc")), "");
});
