import { transfer, wrap } from "comlink";
import type { Kernel, NeighborGraph } from "ejnr";
import { repeat, type Timing, timeEnough, timingOf } from "../../lib/timing";
import type { Bench, Lab } from "../../state/job";
import type { PlainEjnr } from "./plain-ejnr";

export const NEIGHBORS = 300;
const PROBE = 32;
/** An entry does as many users as it can in about this long. */
const BUDGET_MS = 400;

export const KERNELS = {
  "js-bitsets": ["JavaScript, bitsets", "The paper’s method, with no WebAssembly"],
  "js-postings": ["JavaScript, posting lists", "Visits only people who rated the same items"],
  sparse: ["sparse", "Merges two sorted lists for each pair"],
  bitset: ["bitset", "The paper’s method, 64 bits at a time, no SIMD"],
  simd: ["simd", "The same, 128 bits at a time"],
  columns: ["columns", "Counts against everyone at once, item by item"],
};
export type Entry = keyof typeof KERNELS;

/** Its times are for all users, scaled up from `sample` of them. */
export interface KernelResult extends Timing {
  entry: Entry;
  sample: number;
  /** For how many users its answers were compared with earlier entries'. */
  compared: number;
  identical: boolean;
}

type Graph = Omit<NeighborGraph, "ids">;
type Search = (users: number[]) => Promise<Graph>;

/** Compares the rows that both have. */
function agree(a: Graph, b: Graph, rows: number) {
  const same = (name: keyof Graph, length: number) => {
    const [x, y] = [a[name], b[name]];
    for (let i = 0; i < length; i++) if (x[i] !== y[i]) return false;
    return true;
  };
  return (
    same("offsets", rows + 1) &&
    same("neighbors", a.offsets[rows]) &&
    same("similarities", a.offsets[rows])
  );
}

/** 0 to n − 1, in an order whose every beginning is spread evenly: by the golden ratio. */
function scattered(n: number) {
  const gcd = (a: number, b: number): number => (b ? gcd(b, a % b) : a);
  let stride = Math.round(0.618 * n);
  while (gcd(n, stride) !== 1) stride++;
  return Array.from({ length: n }, (_, i) => (i * stride) % n);
}

async function entrants(lab: Lab): Promise<Record<Entry, () => Promise<Search>>> {
  const { users, items, offsets, indices, values } = await lab.ratings.toArrays();
  lab.signal.throwIfAborted();
  const worker = new Worker(new URL("./plain-ejnr.ts", import.meta.url), { type: "module" });
  lab.signal.addEventListener("abort", () => worker.terminate());
  const plain = wrap<PlainEjnr>(worker);
  // Comlink would wait for ever on a worker that has not loaded, or has died.
  const died = new Promise<never>((_, reject) => {
    worker.onerror = ({ message = "its script did not load" }) =>
      reject(new Error(`the worker for the JavaScript entries failed: ${message}`));
  });
  const alive = <T>(call: Promise<T>) => Promise.race([call, died]);
  const matrix = {
    items: items.length,
    offsets,
    indices,
    values,
    likeAbove: lab.data.scale.likeAbove,
  };
  await alive(plain.load(transfer(matrix, [offsets.buffer, indices.buffer, values.buffer])));

  const inJavaScript = async (kind: "bitsets" | "postings"): Promise<Search> => {
    await alive(plain.index(kind));
    return (rows) => alive(plain.nearest(rows, NEIGHBORS));
  };
  // With no density threshold, the paper's kernels never fall back on merging lists.
  const inWasm = async (
    { engine, ratings }: Bench,
    kernel: Kernel,
    densityThreshold?: number,
  ): Promise<Search> => {
    const model = await engine.Recommender.fit(ratings, {
      method: "user-knn",
      kernel,
      densityThreshold,
    });
    return (rows) => model.neighborGraph({ k: NEIGHBORS, only: rows.map((row) => users[row]) });
  };
  return {
    "js-bitsets": () => inJavaScript("bitsets"),
    "js-postings": () => inJavaScript("postings"),
    sparse: () => inWasm(lab, "sparse"),
    // The SIMD build's compiler vectorizes plain loops too, so only the other build is truly scalar.
    bitset: async () => inWasm(await lab.open({ build: "scalar" }), "bitset", 0),
    simd: () => inWasm(lab, "simd", 0),
    columns: () => inWasm(lab, "columns"),
  };
}

export async function* raceKernels(lab: Lab): AsyncIterable<KernelResult[]> {
  const everyone = scattered(lab.ratings.summary.users);
  const prepare = await entrants(lab);
  const entries = Object.keys(KERNELS) as Entry[];
  const { build } = await lab.engine.engineInfo();
  let longest: Graph | undefined;

  for (const [done, entry] of entries.entries()) {
    if (entry === "simd" && build !== "simd") continue;
    lab.step(`Timing ${KERNELS[entry][0]}`, done, entries.length);
    const search = await prepare[entry]();
    let graph!: Graph;
    const timeForAll = async (sample: number) => {
      const ms = await timeEnough(async () => {
        graph = await search(everyone.slice(0, sample));
      });
      return (ms * everyone.length) / sample;
    };

    // The sample grows until it fills the budget, which warms the entry up as well.
    let sample = Math.min(PROBE, everyone.length);
    for (let round = 0; round < 3 && sample < everyone.length; round++) {
      const affordable = Math.ceil((BUDGET_MS / (await timeForAll(sample))) * everyone.length);
      sample = Math.min(everyone.length, 16 * sample, Math.max(sample, affordable));
    }
    const times = await repeat(() => timeForAll(sample));

    const compared = Math.min(sample, (longest?.offsets.length ?? 1) - 1);
    const identical = !longest || agree(graph, longest, compared);
    if (identical && sample > compared) longest = graph;
    yield [{ entry, sample, compared, identical, ...timingOf(times) }];
  }
}
