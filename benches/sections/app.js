// The app on ML-1M in Chromium, timed in the page from the input event to the frame after the change.
import { readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { launch } from "../../scripts/lib/browsers.js";
import { buildSite } from "../../scripts/lib/site.js";
import { App, localSite, named, PICKS } from "../../tests/support/app.js";
import { serve } from "../../tests/support/server.js";
import {
  available,
  dataPath,
  ms,
  paddedRatings,
  quantile,
  scratchFile,
  table,
} from "../harness.js";

const DROPS = 5;
const RATINGS = 40;

/** Runs in the page. Resolves once `isDone` holds and the frame that shows it has been painted. */
function installTimer() {
  globalThis.timeUntil = (start, isDone) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!isDone()) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      });
      observer.observe(document.body, {
        childList: true,
        subtree: true,
        characterData: true,
        attributes: true,
      });
    });
}

async function timeDrop(app, zip) {
  await app.page.evaluate((picks) => {
    const shown = () =>
      document.querySelector(picks) && /6,040 people/.test(document.body.textContent);
    globalThis.dropped = new Promise((resolve) => {
      const onChange = async ({ timeStamp }) => {
        resolve(globalThis.timeUntil(timeStamp, shown));
        const open = () => document.querySelector(".decide > :first-child:enabled");
        await globalThis.timeUntil(timeStamp, open);
        open().click();
        location.hash = "#/for-you";
      };
      addEventListener("change", onChange, { capture: true, once: true });
    });
  }, PICKS);
  await app.upload(".drop-zone", zip);
  return app.page.evaluate(() => globalThis.dropped);
}

/** Rates the top pick again and again, at a quick reader's pace. */
const timeRatings = (app) =>
  app.page.evaluate(
    async (picks, count) => {
      const times = [];
      while (times.length < count) {
        await new Promise((resolve) => setTimeout(resolve, 150));
        const top = document.querySelector(picks);
        const repainted = globalThis.timeUntil(performance.now(), () => !top.isConnected);
        top.querySelectorAll(".stars button")[times.length % 3 ? 4 : 1].click();
        times.push(await repainted);
      }
      return times;
    },
    PICKS,
    RATINGS,
  );

/** The longest task on the page's main thread during some work, from Chromium's trace. */
async function longestTask({ page }, work) {
  await page.tracing.start({ categories: ["disabled-by-default-devtools.timeline", "__metadata"] });
  await work();
  const { traceEvents } = JSON.parse(Buffer.from(await page.tracing.stop()));
  const { frames } = traceEvents.find(({ name }) => name === "TracingStartedInBrowser").args.data;
  const main = traceEvents.find(
    ({ pid, args }) => pid === frames[0].processId && args?.name === "CrRendererMain",
  );
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) => name === "RunTask" && pid === main.pid && tid === main.tid,
  );
  return tasks.reduce((longest, { dur = 0 }) => Math.max(longest, dur / 1000), 0);
}

async function race(app) {
  await app.go("Race");
  await app.press("Run the kernel race");
  await app.press("Run the method race");
  await app.sees(/Finished the kernel race/);
  await app.sees(/Jaccard/, named("Methods"));
  await app.press("Cancel the method race");
}

/** What a visitor does in each of the other views, on ML-100K. */
const TOURS = {
  async "Paper: every figure"(app) {
    await app.go("Paper");
    await app.page.waitForSelector("figure .job");
    for (const figure of await app.page.$$("figure:has(.job)")) {
      await (await figure.$(".run")).press(" ");
      const name = await figure.evaluate((it) => it.ariaLabel);
      await app.sees(new RegExp(`Finished ${name}`), ".job [role=status]");
    }
  },
  async "Race: the whole job"(app) {
    await app.go("Race");
    await app.press("Run the whole job");
    await app.sees(/Finished the whole job/);
  },
  async Replay(app) {
    await app.go("Replay");
    await app.page.waitForSelector(`${named("The picks")} summary`);
  },
  async Publish(app) {
    await app.go("Publish");
    await app.page.waitForSelector(`${named("Quality on held-out data")} .measured`);
  },
};

async function tour(browser, url) {
  const hash = "#/for-you?data=ml-100k&runs=2&tested=60&splits=1";
  const app = await App.open(await browser.createBrowserContext(), url, { hash });
  await app.page.waitForFunction(() => navigator.serviceWorker.controller);
  const rows = [];
  for (const [step, work] of Object.entries(TOURS)) {
    rows.push({ step, "longest task": ms(await longestTask(app, () => work(app))) });
  }
  table("The other views, on ML-100K", rows);
}

async function measure(browser, url, zip) {
  const visit = async () => {
    const app = await App.open(await browser.createBrowserContext(), url, { hash: "#/data" });
    await app.page.waitForSelector(".chart svg");
    await app.page.waitForFunction(() => navigator.serviceWorker.controller);
    await app.page.evaluate(installTimer);
    return app;
  };
  const drops = [];
  while (drops.length < DROPS) {
    const app = await visit();
    drops.push(await timeDrop(app, zip));
    await app.page.browserContext().close();
  }

  const app = await visit();
  const whileDropping = await longestTask(app, () => timeDrop(app, zip));
  const ratings = await timeRatings(app);
  const whileRating = await longestTask(app, () => timeRatings(app));
  const whileExplaining = await longestTask(app, () =>
    app.go("Why").then(() => app.sees(/EJNR =/)),
  );
  const whileRacing = await longestTask(app, () => race(app));

  const spread = (times) => ({ median: ms(quantile(times, 0.5)), slowest: ms(Math.max(...times)) });
  table("The app on ML-1M in Chromium, one frame being 16.7 ms", [
    {
      step: "From dropping the zip to the first picks",
      ...spread(drops),
      "longest task": ms(whileDropping),
    },
    {
      step: "From a rating to the repainted list",
      ...spread(ratings),
      "longest task": ms(whileRating),
    },
    { step: "Opening Why", "longest task": ms(whileExplaining) },
    { step: "The kernel race and the first four methods", "longest task": ms(whileRacing) },
  ]);
}

function paddedZip() {
  const movies = readFileSync(dataPath("ml-1m/movies.dat"));
  const files = { "ratings.dat": Buffer.from(paddedRatings()), "movies.dat": movies };
  return scratchFile("ml-1m.zip", zipSync({ "ml-1m": files }));
}

if (available(["ml-1m"]).length > 0) {
  await buildSite("local");
  const [server, browser] = await Promise.all([serve({ "/": localSite }), launch("chromium")]);
  try {
    await measure(browser, server.url, paddedZip());
    if (available(["ml-100k"]).length > 0) await tour(browser, server.url);
  } finally {
    await browser.close();
    server.close();
  }
}
