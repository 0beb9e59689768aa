import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import { inChromium, megabytes, ms, table } from "./harness.js";

export const callsInNode = (...args) =>
  JSON.parse(
    execFileSync("node", ["benches/calls-node.js", JSON.stringify(args)], {
      stdio: ["ignore", "pipe", 2],
    }),
  );

const callsInWorker = (path) =>
  inChromium(
    { [basename(path)]: path },
    async (url) => {
      const { timeCalls } = await import("/benches/calls.js");
      return timeCalls(await import("/dist/worker/index.js"), url);
    },
    `/data/${basename(path)}`,
  );

/** Prints every call's time and memory, for each `[name, getPath]`. */
export async function printCalls(datasets) {
  const runs = [];
  for (const [dataset, getPath] of datasets) {
    const path = await getPath();
    runs.push([{ dataset, interface: "Node" }, callsInNode(path)]);
    runs.push([{ dataset, interface: "Chromium worker" }, await callsInWorker(path)]);
  }
  const rows = (cell) =>
    runs.map(([head, calls]) => ({
      ...head,
      ...Object.fromEntries(Object.entries(calls).map(([name, result]) => [name, cell(result)])),
    }));
  table(
    "Time of each call on `blend`. Queries are for profiles of up to 20 events, `recommendAll` lists for up to 1,000 users, `graph` is the top 300 of up to 10,000 users, and `evaluate` fits on 80% and tests up to 1,000 users",
    rows((result) => ms(result.ms)),
  );
  table(
    "Peak wasm memory, after the calls up to each",
    rows(({ bytes }) => megabytes(bytes)),
  );
}
