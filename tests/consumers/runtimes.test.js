// A published model, served from the packed package in runtimes other than Node and browsers.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { generateRatings, Recommender } from "ejnr";
import { build } from "rolldown";
import { root } from "../../scripts/lib/shell.js";
import { installTarball } from "../support/tarball.js";

const { project, at, run } = installTarball(new URL("server", import.meta.url));

const ratings = await generateRatings({ users: 3000, items: 50, ratings: 30_000 });
const published = (await Recommender.fit(ratings)).publish({ epsilon: Infinity });
writeFileSync(at("model.ejnr"), published);
const picks = (await Recommender.load(published)).recommend([{ item: "1" }]);
assert.equal(picks.length, 10);

/** Each maker ships its program in a package for this platform, under a scope of its own. */
function program(scope, name) {
  const folder = join(root, "tests/consumers/runtimes/node_modules", scope);
  const files = readdirSync(folder, { recursive: true }).sort();
  return join(
    folder,
    files.find((file) => basename(file, ".exe") === name),
  );
}

const lines = (text) => text.trim().split(/\r?\n/);

for (const [name, scope, args] of [
  ["bun", "@oven", ["--no-install"]],
  ["deno", "@deno", ["run", "--allow-read", "--cached-only"]],
]) {
  test(`${name} serves it, and exits beside an idle worker`, () => {
    const quiet = { DO_NOT_TRACK: "1", DENO_NO_UPDATE_CHECK: "1", DENO_DIR: at(".deno") };
    const printed = run(program(scope, name), [...args, "serve.js"], quiet);
    assert.deepEqual(
      lines(printed).map((line) => JSON.parse(line)),
      [picks, picks],
    );
  });
}

test("workerd serves it, or says how to configure it", async () => {
  for (const file of ["edge.js", "unconfigured.js"]) {
    // As Wrangler does, this leaves wasm and data as modules of their own.
    const options = { cwd: project, input: at(file), external: [/\.(wasm|ejnr)$/] };
    await build({
      ...options,
      makeAbsoluteExternalsRelative: false,
      output: { file: at(`built/${file}`) },
    });
  }
  const printed = run(program("@cloudflare", "workerd"), ["test", "workerd.capnp", "ask"]);
  const [served, refused] = lines(printed);
  assert.deepEqual(JSON.parse(served), picks);
  assert.match(refused, /^engine-failed: .*configure\(/);
});
