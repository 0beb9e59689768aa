import { duration } from "../../lib/format";
import { Chart } from "../../ui/Chart";
import type { MethodResult } from "./methods";

const AXES = { ndcg: "nDCG@10, higher is better", mae: "MAE, lower is better" };
const HEIGHT = 440;

interface Point {
  name: string;
  ours: boolean;
  x: number;
  y: number;
}

/** The points whose names have room to their left, the earlier ones first. */
function withRoom(points: Point[], [left, right]: number[], width: number) {
  const ys = points.map((point) => point.y);
  const across = (point: Point) => (width * Math.log(point.x / left)) / Math.log(right / left);
  const rise = (HEIGHT - 100) / (Math.max(...ys) - Math.min(...ys) || 1);
  const covers = (a: Point, b: Point, height: number) =>
    a !== b &&
    Math.abs(a.y - b.y) * rise < height &&
    across(b) <= across(a) &&
    across(a) - across(b) < 12 + 6.5 * a.name.length;
  const kept: Point[] = [];
  for (const a of points) {
    const onName = kept.some((b) => covers(a, b, 12) || covers(b, a, 12));
    const onDot = !a.ours && points.some((b) => covers(a, b, 7));
    if (!onName && !onDot) kept.push(a);
  }
  return kept;
}

/** Accuracy against the time to fit a method and serve everyone. */
export function Frontier({
  rows,
  measure,
  users,
}: {
  rows: MethodResult[];
  measure: keyof typeof AXES;
  users: number;
}) {
  const place = (msPerUser: (row: MethodResult) => number | undefined) =>
    rows.flatMap((row): Point | [] => {
      const [ms, y] = [msPerUser(row), row[measure]];
      if (ms === undefined || y === undefined) return [];
      return { name: row.name, ours: row.ours, x: Math.max(1, row.fitMs + ms * users), y };
    });
  const fast = place(({ answer }) => answer.ms);
  const pairwise = place(
    ({ answer, lists, pairwise }) => lists && pairwise && answer.ms - lists.ms + pairwise.ms,
  );
  const color = (point: Point) => (point.ours ? "var(--like)" : "var(--muted)");
  const times = [...fast, ...pairwise].map((point) => point.x);
  const domain = [Math.min(...times) / 4, Math.max(...times) * 1.2];
  const ticks = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].filter((ms) => domain[0] <= ms && ms <= domain[1]);
  const position = { x: "x", y: "y", title: "name" };
  return (
    <Chart
      label={`${AXES[measure]}, against time. The table below has the numbers.`}
      inputs={[rows, measure]}
      draw={(Plot, width) => ({
        height: HEIGHT,
        marginTop: 30,
        marginBottom: 40,
        x: {
          type: "log",
          domain,
          ticks,
          tickFormat: duration,
          grid: true,
          label: "Time to fit and to serve everyone",
        },
        y: {
          label: AXES[measure],
          labelArrow: false,
          reverse: measure === "mae",
          ticks: 6,
          tickSize: 0,
          inset: 16,
          grid: true,
        },
        marks: [
          Plot.dot(pairwise, {
            ...position,
            stroke: color,
            r: 3.5,
            strokeWidth: 1,
            strokeOpacity: 0.6,
          }),
          Plot.dot(fast, { ...position, fill: color, r: 4 }),
          Plot.text(withRoom(fast, domain, width - 60), {
            x: "x",
            y: "y",
            text: "name",
            dx: -8,
            textAnchor: "end",
            fill: color,
            stroke: "var(--paper)",
          }),
        ],
      })}
    />
  );
}
