// Drives the app as a reader would: by the names of things on the page.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { launch } from "../../scripts/lib/browsers.js";
import { root } from "../../scripts/lib/shell.js";
import { serve } from "./server.js";

export const scratch = mkdtempSync(join(tmpdir(), "ejnr-app-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const localSite = join(root, ".cache/site");
export const named = (name) => `[aria-label=${JSON.stringify(name)}]`;
export const PICKS = `${named("Recommendations")} li`;

const PATIENCE_MS = 60_000;

export const onPhone = (page) =>
  page.setViewport({ width: 375, height: 740, hasTouch: true, isMobile: true });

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
    page.setDefaultTimeout(PATIENCE_MS);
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

  /** Drops files under Data, and waits until they are the open dataset, under this title. */
  async drop(title, ...paths) {
    await this.go("Data");
    await this.upload(".drop-zone", ...paths);
    await this.openPreviewed(title);
  }

  /** Opens what the preview shows, once that has been read. */
  async openPreviewed(title) {
    await (await this.page.waitForSelector(".decide > :first-child:enabled")).press("Enter");
    await this.until(() => this.texts(".current-data, .preview"), [title]);
  }

  /** Imports another site's export, and returns the report. */
  async importExport(text) {
    await this.upload(".yours", scratchFile("export.csv", text));
    return this.sees(/Matched/, ".yours [role=status]");
  }

  /** Waits until `read` gives what is expected, and fails with the difference if it never does. */
  async until(read, expected) {
    const deadline = Date.now() + PATIENCE_MS;
    while (Date.now() < deadline && !isDeepStrictEqual(await read(), expected)) await sleep(30);
    assert.deepEqual(await read(), expected);
  }

  /** Waits until "Your ratings" shows exactly these rows, such as "Fargo 1996: 3.5". */
  hasRatings(...expected) {
    const read = (rows) =>
      rows.map((row) => {
        const count = (selector) => row.querySelectorAll(selector).length;
        const given = count(".tag") ? "liked" : count(".full") + count(".half") / 2;
        return `${row.querySelector(".title").textContent.trim()}: ${given}`;
      });
    return this.until(() => this.page.$$eval(`${named("Rated")} li`, read), expected);
  }

  /** The rows of a store, as they are on disk. */
  stored(store) {
    return this.page.evaluate(async (store) => {
      const result = (request) =>
        new Promise((resolve) =>
          request.addEventListener("success", () => resolve(request.result)),
        );
      const db = await result(indexedDB.open("ejnr"));
      const rows = await result(db.transaction(store).objectStore(store).getAll());
      db.close();
      return rows.map(({ files, ...row }) => ({ ...row, files: files?.map(({ name }) => name) }));
    }, store);
  }

  /** Waits until the marks on disk have these stars, the lowest first. */
  hasStored(...stars) {
    const read = async () =>
      (await this.stored("marks")).flatMap((mark) => mark.stars ?? []).sort();
    return this.until(read, stars);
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

/** The files of a small made-up dataset. Nobody has rated its last film. */
export function filmClub() {
  const titles = ["Godfather, The (1972)", "Clueless (1995)", "Fargo (1996)", "Heat (1995)"];
  titles.push("Alien (1979)", "Babe (1995)", "Psycho (1960)", "Vertigo (1958)");
  const ratings = ["userId,movieId,rating"];
  for (let user = 1; user <= 30; user++) {
    for (let film = 1; film < titles.length; film++) {
      if ((user + film) % 3) ratings.push([user, film, 1 + ((user * film) % 5)]);
    }
  }
  const movies = ["movieId,title,genres", ...titles.map((title, i) => `${i + 1},"${title}",Drama`)];
  return [
    scratchFile("club.csv", ratings.join("\n")),
    scratchFile("movies.csv", movies.join("\n")),
  ];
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
