import assert from "node:assert/strict";
import { test } from "node:test";
import { named, scratchFile, visits } from "../support/app.js";
import { needs } from "../support/data.js";
import { listen } from "../support/server.js";

const visit = visits();

test("rating, importing and explaining cause no request", needs("ml-100k"), async (t) => {
  // Puppeteer reports the requests of the page's workers too, and those that a cache answers.
  const requests = [];
  const prepare = (page) => page.on("request", (request) => requests.push(request.url()));
  const app = await visit(t, { hash: "#/for-you?data=ml-100k", prepare });
  await app.page.waitForNetworkIdle();
  assert.ok(
    requests.some((url) => url.endsWith(".wasm")),
    "the worker's requests are seen",
  );
  requests.length = 0;

  await app.picksAfter(() => app.rate("star wars", 5));
  const exported =
    "Date,Name,Year,Letterboxd URI,Rating\n2024-01-05,The Godfather,1972,,4.5\n2024-01-06,Parasite,2019,,5\n";
  await app.upload(".yours", scratchFile("ratings.csv", exported));
  await app.sees(/Matched 1 film.*1 not in MovieLens 100K.*Parasite \(2019\)/);
  await app.sees(/Godfather/, named("Rated"));
  await app.go("Why");
  await app.sees(/EJNR =/);
  await app.page.waitForNetworkIdle();

  assert.deepEqual(requests, []);
  assert.equal(new URL(app.page.url()).hash, "#/why?data=ml-100k");
});

test("the content security policy allows no other origin", async (t) => {
  const app = await visit(t);
  const policy = await app.page.$eval(
    "[http-equiv=Content-Security-Policy]",
    (meta) => meta.content,
  );
  assert.match(policy, /^default-src 'self';/);
  const sources = policy.split(";").flatMap((directive) => directive.trim().split(" ").slice(1));
  assert.ok(
    sources.every((source) => source.startsWith("'") || source === "data:"),
    policy,
  );

  let reached = 0;
  const other = await listen((_, response) => response.end(String(++reached)));
  t.after(other.close);
  await assert.rejects(app.page.evaluate((url) => fetch(url, { mode: "no-cors" }), other.url));
  assert.equal(reached, 0);
});

test("a title stays text in the page and in exports", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const movies = `movieId,title,genres\n1,${markup},Drama\n2,=1+1,Drama\n3,Plain (1999),Drama\n`;
  const ratings = "userId,movieId,rating\n1,1,5\n1,2,4\n1,3,5\n2,1,4\n2,3,1\n";
  const app = await visit(t, { hash: "#/data" });
  await app.drop(
    "movies.csv",
    scratchFile("movies.csv", movies),
    scratchFile("ratings.csv", ratings),
  );
  await app.sees(/The shape of .*\.csv/);

  await app.go("For you");
  assert.ok((await app.picks()).includes(markup));
  for (const title of [markup, "=1+1"]) await app.press("5 stars", named(`Rate ${title}`));
  await app.go("Why");
  await app.sees(/Both liked .*<img src=x/);
  assert.equal(await app.page.$("img"), null);

  await app.go("Data");
  const { text } = await app.download("CSV You");
  assert.equal(text, `Title,Year,Rating\n${markup},,5\n'=1+1,,5\n`);
});
