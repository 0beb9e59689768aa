import { signed } from "../../lib/format";
import { mean } from "../../lib/math";
import { Chart } from "../../ui/Chart";
import { byTrial, type Result } from "./conduct";

interface Props {
  results: Result[];
  measure: "precision" | "recall" | "ndcg";
  name: string;
}

interface Point {
  count: number;
  value: number;
}

/**
 * The methods' curves lie too close together to share a chart. So the first is drawn as it is, and
 * each of the others by itself, as its distance from the first.
 */
export function Gaps({ results, measure, name }: Props) {
  const [first, ...others] = byTrial(results).map((rows) => ({
    label: rows[0].label,
    points: rows.map((row) => ({ count: row.count, value: row[measure] ?? Number.NaN })),
  }));
  if (first.points.some(({ value }) => Number.isNaN(value))) {
    return <p class="caption">Too few of the hidden ratings are likes to measure this.</p>;
  }
  const gaps = others.map(({ label, points }) => ({
    label,
    points: points
      .map(({ count, value }, at) => ({ count, value: value - first.points[at].value }))
      .filter(({ value }) => !Number.isNaN(value)),
  }));
  const all = gaps.flatMap(({ points }) => points.map(({ value }) => value));
  // In steps, so that the panels are seldom drawn again as more of them arrive.
  const range = [
    Math.floor(100 * Math.min(-0.01, ...all)) / 100,
    Math.ceil(100 * Math.max(0.01, ...all)) / 100,
  ];
  return (
    <>
      <ul class="panels">
        <li>
          <strong class="like">{first.label}</strong> <span class="note">{name}</span>
          <Panel label={`${name} of ${first.label}`} points={first.points} />
        </li>
        {gaps.map(({ label, points }) => (
          <li key={label}>
            <strong>{label}</strong>{" "}
            <span class="note">
              {points.length > 0 && signed(mean(points.map(({ value }) => value)), 3)}
            </span>
            <Panel label={`${label}’s lead over ${first.label}`} points={points} range={range} />
          </li>
        ))}
      </ul>
      <p class="caption">
        The first panel is {first.label}, for lists of 1 to {first.points.length}. The others show
        how far each rival lies above or below it (the blue line), all on one scale, with the
        average by the name.
      </p>
    </>
  );
}

/** With a `range`, the points are gaps. */
function Panel({ label, points, range }: { label: string; points: Point[]; range?: number[] }) {
  const position = { x: "count", y: "value" };
  const scale = range
    ? { domain: range, ticks: range, tickFormat: (y: number) => signed(y, 2) }
    : { nice: true, ticks: 2 };
  return (
    <Chart
      label={`${label}, by the length of the list. The numbers follow.`}
      inputs={[JSON.stringify([points, range])]}
      draw={(Plot) => ({
        height: 112,
        marginTop: 12,
        marginBottom: 20,
        marginLeft: 38,
        marginRight: 6,
        x: { label: null, ticks: [1, 5, 10, 15], tickSize: 0, tickPadding: 7 },
        y: { label: null, tickSize: 0, grid: true, ...scale },
        marks: range
          ? [
              Plot.areaY(points, { ...position, fill: "var(--ink)", fillOpacity: 0.12 }),
              Plot.ruleY([0], { stroke: "var(--like)" }),
              Plot.lineY(points, { ...position, stroke: "var(--ink)" }),
            ]
          : [Plot.lineY(points, { ...position, stroke: "var(--like)", strokeWidth: 2.5 })],
      })}
    />
  );
}
