// The job that a shop runs each night: fit a model, and then list everyone's top ten.
import type { Lists, Method } from "ejnr";
import { median } from "../../lib/math";
import { repeat, type Timing, timingOf } from "../../lib/timing";
import type { Lab } from "../../state/job";

export const ENTRIES = {
  blend: ["EJNR blend", "This site’s default"],
  "item-knn": ["Similar items", "EJNR between items"],
  "user-knn": ["Similar people", "EJNR between people"],
} satisfies Partial<Record<Method, [string, string]>>;

/** The engine takes no more workers than 64. */
export const CORES = Math.min(64, navigator.hardwareConcurrency || 1);

const METHODS = Object.keys(ENTRIES) as (keyof typeof ENTRIES)[];
const WORKERS = [...new Set([1, CORES])];
export const HEATS = METHODS.flatMap((method) => WORKERS.map((workers) => ({ method, workers })));

export interface WholeJobResult extends Timing {
  method: keyof typeof ENTRIES;
  workers: number;
  fitMs: number;
  listsMs: number;
  /** Whether its lists are those of one worker. */
  identical: boolean;
}

function agree(a: Lists, b: Lists) {
  // Comparing bytes natively keeps a million picks from holding up the page.
  const same = (name: "offsets" | "picks" | "scores") => indexedDB.cmp(a[name], b[name]) === 0;
  return same("offsets") && same("picks") && same("scores");
}

export async function* raceWholeJob(lab: Lab): AsyncIterable<WholeJobResult[]> {
  let alone: Lists | undefined;
  for (const [done, { method, workers }] of HEATS.entries()) {
    lab.step(`Timing ${ENTRIES[method][0]} on ${coresOf(workers)}`, done, HEATS.length);
    // Comparing people starts from no graph of items, which is all that a fit can share out.
    const fitting = { method, workers: method === "user-knn" ? 1 : workers };
    // Each run fits afresh, so that its lists gain nothing from the run before.
    const runs = await repeat(async () => {
      const start = performance.now();
      const model = await lab.engine.Recommender.fit(lab.ratings, fitting);
      const fitted = performance.now();
      const lists = await model.recommendAll({ count: 10, workers });
      const listsMs = performance.now() - fitted;
      await model.dispose();
      alone = workers === 1 ? lists : alone;
      return { fitMs: fitted - start, listsMs, identical: agree(lists, alone ?? lists) };
    });
    yield [
      {
        method,
        workers,
        fitMs: median(runs.map((run) => run.fitMs)),
        listsMs: median(runs.map((run) => run.listsMs)),
        identical: runs.every((run) => run.identical),
        ...timingOf(runs.map((run) => run.fitMs + run.listsMs)),
      },
    ];
  }
}

export const coresOf = (workers: number) => (workers === 1 ? "one core" : `${workers} cores`);
