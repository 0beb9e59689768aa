import { listed, percent } from "../../lib/format";
import { tiedForBest } from "../../lib/timing";
import { Time } from "../../ui/Time";
import type { Timed } from "./conduct";
import { Lines, Numbers } from "./Lines";
import { MOVIELENS, thresholds } from "./published";

const thresholdOf = ({ trial }: Timed) => trial.densityThreshold ?? 0;

/** Figure 7: the median time at each threshold, in a band from the fastest run to the slowest. */
export function Thresholds({ rows, isDone }: { rows: Timed[]; isDone: boolean }) {
  const x = (row: Timed) => 100 * thresholdOf(row);
  const points = rows.map((row) => ({ ...row, series: "Median", x: x(row), y: row.ms }));
  return (
    <>
      <Lines
        zero
        x="Density threshold, %"
        y="Milliseconds"
        points={points}
        backdrop={(Plot) => [
          Plot.areaY(rows, {
            x,
            y1: "fastest",
            y2: "slowest",
            fill: "var(--like)",
            fillOpacity: 0.16,
          }),
          MOVIELENS.map((dataset, side) => [
            Plot.ruleX([100 * thresholds[dataset]], { strokeDasharray: "4 4" }),
            Plot.text([`${dataset}\n${percent(thresholds[dataset])}`], {
              x: 100 * thresholds[dataset],
              frameAnchor: "top",
              lineAnchor: "bottom",
              textAnchor: side ? "end" : "start",
              lineHeight: 1.2,
              dx: side ? 4 : -4,
              dy: -4,
            }),
          ]),
        ]}
      />
      <p class="caption">
        Dashes mark the published thresholds. The band reaches from the fastest run to the slowest.{" "}
        {isDone && conclusion(rows)}
      </p>
      <Numbers
        label="Time by the threshold"
        rows={rows}
        columns={[
          { name: "Threshold", cell: (row) => percent(thresholdOf(row)) },
          { name: "Time", class: "number", cell: (row) => <Time {...row} /> },
          {
            name: "Published best for",
            cell: (row) => MOVIELENS.find((dataset) => thresholds[dataset] === thresholdOf(row)),
          },
        ]}
      />
    </>
  );
}

function conclusion(rows: Timed[]) {
  if (rows.some(({ runs }) => runs < 2)) return "A single run cannot show which is best.";
  const level = tiedForBest(rows).map(thresholdOf);
  if (level.length === rows.length) return "No threshold stands clear of that noise.";
  if (level.length === 1)
    return `A threshold of ${percent(level[0])} was the fastest in every run.`;
  return `The best are ${listed(level.map(percent))}, which these runs cannot tell apart.`;
}
