// What the sections share: tables, data, Python peers and a Chromium page.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launch } from "../scripts/lib/browsers.js";
import { dataFolder } from "../scripts/lib/data.js";
import { attempt, output, root, which } from "../scripts/lib/shell.js";
import { step } from "../scripts/lib/step.js";
import { serve } from "../tests/support/server.js";

export { dataPath, filesOf, zipOf } from "../tests/support/data.js";
export { quantile, time } from "./timing.js";

const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;
const withUnit = (unit, size) => (value) =>
  Number.isFinite(value) ? figure(value / size) + unit : undefined;

export const ms = withUnit(" ms", 1);
export const megabytes = withUnit(" MB", 1e6);
export const ratio = withUnit("x", 1);

/** Prints objects as a Markdown table, a column for each key. What is undefined shows as a dash. */
export function table(caption, rows) {
  if (rows.length === 0) return;
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const line = (cells) => `| ${cells.join(" | ")} |`;
  const body = rows.map((row) => columns.map((column) => row[column] ?? "–"));
  const lines = [columns, columns.map(() => "---"), ...body].map(line);
  console.log(`\n${caption}\n\n${lines.join("\n")}`);
}

export const REAL = [
  "ml-100k",
  "ml-1m",
  "ml-latest-small",
  "filmtrust",
  "jester",
  "amazon-digital-music",
];

/** Those of these datasets (or files in them) that are on this machine. It names the others. */
export function available(paths = REAL) {
  const missing = paths.filter((path) => !existsSync(join(dataFolder, path)));
  if (missing.length > 0) console.log(`\nSkipped, as not in ${dataFolder}: ${missing.join(", ")}.`);
  return paths.filter((path) => !missing.includes(path));
}

/** ML-1M's ratings.dat. Some copies have had their timestamps zeroed, which would flatter a parser. */
export const paddedRatings = () =>
  readFileSync(join(dataFolder, "ml-1m/ratings.dat"), "latin1").replace(/::0$/gm, "::978300760");

/** Writes a file for a peer or a page to read, and returns its path. */
export function scratchFile(name, content) {
  mkdirSync(join(root, ".cache/bench"), { recursive: true });
  writeFileSync(join(root, ".cache/bench", name), content);
  return join(root, ".cache/bench", name);
}

/** Writes who has what as pairs of 32-bit indexes, for a peer to read, and returns the path. */
export function pairsFile(ratings) {
  const { users, offsets, indices } = ratings.toArrays();
  const pairs = new Uint32Array(2 * indices.length);
  for (const user of users.keys()) {
    for (let n = offsets[user]; n < offsets[user + 1]; n++) pairs.set([user, indices[n]], 2 * n);
  }
  return scratchFile("pairs.bin", pairs);
}

/** The Python that has the peers: EJNR_PYTHON, or an environment made in .tools. */
async function peersPython() {
  if (process.env.EJNR_PYTHON) return process.env.EJNR_PYTHON;
  const [venv, requirements] = [".tools/venv", "benches/peers/requirements.txt"];
  const python = join(root, venv, process.platform === "win32" ? "Scripts" : "bin", "python");
  await step("peers", { inputs: [requirements], outputs: [`${venv}/pyvenv.cfg`] }, () => {
    const installed =
      attempt(which("python3") ?? "python", ["-m", "venv", venv]) &&
      attempt(python, ["-m", "pip", "install", "--quiet", "-r", requirements]);
    if (!installed) throw new Error("they need Python 3.10 or later, from https://www.python.org");
  });
  return python;
}

/** Runs peers/NAME.py on one thread, and returns its answer: `undefined` if it cannot be installed. */
export async function peer(name, request) {
  const python = await peersPython().catch((error) => console.log(`\nNo peers: ${error.message}.`));
  if (!python) return undefined;
  const answer = output(python, ["-B", `benches/peers/${name}.py`], {
    input: JSON.stringify(request),
    stdio: ["pipe", "pipe", "inherit"],
    env: { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" },
  });
  if (answer === undefined) throw new Error(`benches/peers/${name}.py failed`);
  return JSON.parse(answer);
}

/**
 * Calls `work(...args)` in a new Chromium tab. It can import "/dist/index.js" and "/benches/...",
 * and fetch "/data/NAME" for each NAME of `files`, which maps names to paths.
 */
export async function inChromium(files, work, ...args) {
  const server = await serve({
    "/blank.html": join(root, "tests/support/blank.html"),
    "/dist/": join(root, "dist"),
    "/benches/": join(root, "benches"),
    ...Object.fromEntries(Object.entries(files).map(([name, path]) => [`/data/${name}`, path])),
  });
  const browser = await launch("chromium", { protocolTimeout: 0 });
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}blank.html`);
    return await page.evaluate(work, ...args);
  } finally {
    await browser.close();
    server.close();
  }
}
