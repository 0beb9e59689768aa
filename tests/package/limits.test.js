// The stated limits of size, each in a process whose wasm memory and time are capped.
// sources.test.js has those that a stream meets at its first rows.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

/** Runs in the capped process. Each `call` is given the package and these makers of input. */
async function refusalOf(call) {
  const ejnr = await import("ejnr");
  async function* endless(header, piece) {
    yield header;
    for (let n = 0; ; n++) yield piece(n);
  }
  const lines = (length, line) => Array.from({ length }, (_, n) => `${line(n)}\n`).join("");
  const sparse = () => ejnr.generateRatings({ users: 150_000, items: 40_000, ratings: 300_000 });
  const error = await call({ ...ejnr, endless, lines, sparse }).catch((error) => error);
  const { summary } = await ejnr.loadRatings([{ user: "a", item: "x" }]);
  console.log(JSON.stringify({ code: error.code, message: error.message, after: summary.ratings }));
}

/** Each with its cap in megabytes, and what the message must name. */
const LIMITS = {
  ratings: [
    700,
    /50000000 ratings/,
    ({ loadRatings, endless }) => {
      const piece = Buffer.alloc(6e5, "1,1,1\n");
      return loadRatings(endless("user,item,rating\n", () => piece));
    },
  ],
  "titles and genres": [
    512,
    /the catalog takes over/,
    ({ loadRatings, endless }) => {
      const title = "a".repeat(1e5);
      return loadRatings(endless("item,title,genres\n", (n) => `${n},${title},b\n`));
    },
  ],
  "a person's export": [
    64,
    /100000/,
    async ({ importProfile, generateRatings, endless, lines }) => {
      const films = (n) => lines(1000, (at) => `2024-01-01,Film ${n} ${at},1999,u,4`);
      const file = endless("Date,Name,Year,Letterboxd URI,Rating\n", films);
      return importProfile(file, await generateRatings({ users: 9, items: 9, ratings: 20 }));
    },
  ],
  "generated users": [
    64,
    /10000000/,
    ({ generateRatings }) => generateRatings({ users: 2e7, items: 10, ratings: 3e7 }),
  ],
  "a neighbor graph": [
    128,
    /64000000/,
    async ({ Recommender, sparse }) => {
      const model = await Recommender.fit(await sparse(), { method: "user-knn" });
      return model.neighborGraph({ k: 1000 });
    },
  ],
  "a kernel's bitsets": [
    128,
    /raise densityThreshold/,
    async ({ Recommender, sparse }) =>
      Recommender.fit(await sparse(), { method: "user-knn", kernel: "simd", densityThreshold: 0 }),
  ],
};

for (const [name, [megabytes, cause, call]] of Object.entries(LIMITS)) {
  test(`too much is refused, and the engine goes on: ${name}`, () => {
    const flags = [`--wasm-max-mem-pages=${16 * megabytes}`, "--eval", `(${refusalOf})(${call})`];
    const refusal = JSON.parse(execFileSync(process.execPath, flags, { timeout: 120_000 }));
    assert.deepEqual([refusal.code, refusal.after], ["limit-exceeded", 1], refusal.message);
    assert.match(refusal.message, cause);
  });
}
