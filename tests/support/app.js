// Drives the app as a reader would: by the names of things on the page.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { launch } from "../../scripts/lib/browsers.js";
import { root } from "../../scripts/lib/shell.js";
import { serve } from "./server.js";

export const scratch = mkdtempSync(join(tmpdir(), "ejnr-app-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const localSite = join(root, ".cache/site");
export const named = (name) => `[aria-label=${JSON.stringify(name)}]`;
export const PICKS = `${named("Recommendations")} li`;

export class App {
  errors = [];

  /** Opens a tab in `context`, and waits for the first picks unless `hash` names another view. */
  static async open(context, url, { hash = "#/for-you", prepare } = {}) {
    const app = new App(await context.newPage());
    await app.page.setViewport({ width: 1280, height: 900 });
    await prepare?.(app.page, url);
    await app.page.goto(url + hash);
    await app.page.waitForSelector(hash.startsWith("#/for-you") ? PICKS : "article");
    return app;
  }

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  texts(selector) {
    return this.page.$$eval(selector, (found) => found.map((node) => node.textContent.trim()));
  }

  picks() {
    return this.texts(`${PICKS} .title`);
  }

  /** Waits until some element's text matches, and returns that text. */
  async sees(pattern, selector = "body") {
    const find = (selector, source) =>
      [...document.querySelectorAll(selector)]
        .map((node) => node.textContent)
        .find((text) => new RegExp(source).test(text));
    try {
      const found = await this.page.waitForFunction(
        find,
        { polling: 30 },
        selector,
        pattern.source,
      );
      return await found.jsonValue();
    } catch {
      assert.fail(`${pattern} is not in ${selector}: ${await this.texts(selector)}`);
    }
  }

  /** Does something, and returns the picks once they have changed. */
  async picksAfter(action) {
    const before = (await this.picks()).join();
    await action();
    const changed = (selector, before) => {
      const now = [...document.querySelectorAll(selector)].map((node) => node.textContent.trim());
      return now.length > 0 && now.join() !== before;
    };
    await this.page.waitForFunction(changed, { polling: 30 }, `${PICKS} .title`, before);
    return this.picks();
  }

  /** The button, link or field with this label or text. */
  async control(name, within = "body") {
    const find = (name, within) => {
      const says = (node) => (node.getAttribute("aria-label") ?? node.textContent.trim()) === name;
      const all = document.querySelectorAll(`${within} :is(button, a, input, label, summary)`);
      const found = [...all].find(says);
      return found?.control ?? found;
    };
    return this.page.waitForFunction(find, { polling: 30 }, name, within);
  }

  /** By keyboard, so that every test also shows that a keyboard can do it. */
  async press(name, within) {
    const control = await this.control(name, within);
    await control.press(await control.evaluate((node) => (node.matches("a") ? "Enter" : " ")));
  }

  async type(name, text) {
    const field = await this.control(name);
    await field.evaluate((input) => input.select());
    await field.type(text);
  }

  async select(name, value, within) {
    await (await this.control(name, within)).select(value);
  }

  async go(view) {
    await this.press(view, "nav");
    await this.sees(new RegExp(`^${view}$`), "nav [aria-current]");
    await this.page.waitForSelector(view === "For you" ? PICKS : "article");
  }

  /** Rates the first match of a search. */
  async rate(query, stars) {
    await this.type("Search titles", query);
    await this.press(`${stars} star${stars > 1 ? "s" : ""}`, `${named("Search results")} li`);
  }

  async upload(picker, ...paths) {
    await (await this.page.waitForSelector(`${picker} input[type=file]`)).uploadFile(...paths);
  }

  async openDataset(title) {
    await this.go("Data");
    await this.press(`Open ${title}`);
    await this.sees(new RegExp(`^${title}$`), ".current-data");
  }

  /** Presses a button, and returns the path and text of the file that Chromium saves. */
  async download(name) {
    const downloadPath = mkdtempSync(join(scratch, "download-"));
    const session = await this.page.browser().target().createCDPSession();
    await session.send("Browser.setDownloadBehavior", {
      behavior: "allow",
      browserContextId: this.page.browserContext().id,
      downloadPath,
      eventsEnabled: true,
    });
    const saved = new Promise((resolve) => {
      session.on("Browser.downloadProgress", ({ state }) => state === "completed" && resolve());
    });
    await this.press(name);
    await saved;
    const path = join(downloadPath, readdirSync(downloadPath)[0]);
    return { path, text: readFileSync(path, "utf8") };
  }
}

export function scratchFile(name, text) {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

/**
 * Serves a site under a sub-path for one test file. Returns what opens it for a test, as a new
 * visitor unless `context` is given; the test fails if the page throws.
 */
export function visits({ site = localSite, browser: name = "chromium" } = {}) {
  let server;
  let browser;
  before(async () => {
    [server, browser] = await Promise.all([serve({ "/some/where/": site }), launch(name)]);
  });
  after(async () => {
    await browser.close();
    server.close();
  });
  return async (t, { context, ...options } = {}) => {
    const visitor = context ?? (await browser.createBrowserContext());
    if (!context) t.after(() => visitor.close());
    const app = await App.open(visitor, `${server.url}some/where/`, options);
    t.after(() => assert.deepEqual(app.errors, []));
    return Object.assign(app, { server, context: visitor });
  };
}
