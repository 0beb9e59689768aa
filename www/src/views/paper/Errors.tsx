import { fixed, listed } from "../../lib/format";
import { byTrial, type Result } from "./conduct";
import { Lines, measures, Numbers, PUBLISHED } from "./Lines";
import { errorOf, table2 } from "./published";

const METHODS = Object.keys(table2.mae);

const publishedPoints = METHODS.flatMap((method) =>
  table2.k.map((k) => ({ series: method + PUBLISHED, x: k, y: errorOf(method, k) })),
);

/** Table 2: the error at each K, here and as published. */
export function Errors({ results }: { results: Result[] }) {
  const sweeps = byTrial(results);
  const covered = results
    .filter(({ k }) => k === table2.k.at(-1))
    .map(({ label, coverage = 0 }) => `${label} predicted ${fixed(100 * coverage, 1)}%`);
  return (
    <>
      <Lines
        x="Neighbors, K"
        y="Mean absolute error"
        points={[
          ...results.map(({ label, k = 0, mae }) => ({ series: label, x: k, y: mae })),
          ...publishedPoints,
        ]}
      />
      <p class="caption">
        A rating that no neighbor can vote on goes unpredicted, which flatters the error. At the
        largest K, {listed(covered)}.
      </p>
      <Numbers
        label="Mean absolute error by K"
        rows={table2.k}
        columns={[
          { name: "K", cell: String },
          ...sweeps.map((sweep) =>
            measures(sweep[0].label, (k: number) => sweep.find((row) => row.k === k)?.mae),
          ),
          ...METHODS.map((method) =>
            measures(method + PUBLISHED, (k: number) => errorOf(method, k)),
          ),
        ]}
      />
    </>
  );
}
