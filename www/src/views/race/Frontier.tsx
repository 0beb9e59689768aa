import { useSignal } from "@preact/signals";
import { useId } from "preact/hooks";
import { duration } from "../../lib/format";
import { Chart } from "../../ui/Chart";
import { Radio } from "../../ui/controls";
import type { MethodResult } from "./methods";

const MEASURES = { ndcg: ["nDCG@10", "higher"], mae: ["MAE", "lower"] };
/** In pixels. Each name has a row that a finger can hit. */
const [ROW, TOP, BOTTOM, LEAST_HEIGHT] = [24, 30, 40, 216];

interface Point {
  name: string;
  ours: boolean;
  value: number;
  ms: number;
  pairwiseMs?: number;
}

interface Props {
  rows: MethodResult[];
  measure: keyof typeof MEASURES;
  users: number;
}

/** The best first. */
function pointsOf({ rows, measure, users }: Props) {
  const points = rows.flatMap(({ name, ours, fitMs, answer, lists, pairwise, ...row }): Point[] => {
    const value = row[measure];
    const inAll = (msPerUser: number) => Math.max(1, fitMs + msPerUser * users);
    const pairwiseMs = lists && pairwise && inAll(answer.ms - lists.ms + pairwise.ms);
    return value === undefined ? [] : [{ name, ours, value, ms: inAll(answer.ms), pairwiseMs }];
  });
  return points.sort((a, b) => (measure === "mae" ? a.value - b.value : b.value - a.value));
}

/**
 * Accuracy against the time to fit a method and serve everyone. The dots crowd too closely to be
 * named in place, so the names stand in a column at the side, each with a line to its dot.
 */
export function Frontier(props: Props) {
  const [group, choice] = [useId(), useSignal("")];
  const points = pointsOf(props);
  const [measure, better] = MEASURES[props.measure];
  if (points.length === 0) return <p class="caption">There is too little data for {measure}.</p>;

  const chosen = points.find(({ name }) => name === choice.value) ?? points[0];
  const choose = {
    get value() {
      return chosen.name;
    },
    set value(name) {
      choice.value = name;
    },
  };
  const height = Math.max(LEAST_HEIGHT, ROW * points.length);
  const [best, worst] = [points[0].value, points[points.length - 1].value];
  const margin = (best - worst) / 30 || (better === "higher" ? 0.01 : -0.01);
  const [top, bottom] = [best + margin, worst - margin];
  const besideName = (point: Point) =>
    top + ((bottom - top) * (points.indexOf(point) + 0.5)) / points.length;

  const times = points.flatMap(({ ms, pairwiseMs = ms }) => [ms, pairwiseMs]);
  const [left, right] = [Math.min(...times) / 1.5, Math.max(...times) * 4];
  const ticks = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].filter((ms) => left <= ms && ms <= right);
  const color = (point: Point) =>
    point === chosen ? "var(--dislike)" : point.ours ? "var(--like)" : "var(--muted)";
  const dot = { x: "ms", y: "value" };
  const edge = right / 3.5;
  const leader = { stroke: color, strokeOpacity: (point: Point) => (point === chosen ? 1 : 0.22) };

  return (
    <>
      <div class="frontier">
        {/* The chart's pointer tells of the dot nearest to a mouse or a finger by an input event. */}
        <div
          onInput={({ target }) => {
            choice.value = (target as { value?: Point }).value?.name ?? choice.value;
          }}
        >
          <Chart
            label={`${measure} against time. The table below has the numbers.`}
            inputs={[props.rows, measure, chosen.name]}
            draw={(Plot, width) => ({
              height: TOP + height + BOTTOM,
              marginTop: TOP,
              marginBottom: BOTTOM,
              marginLeft: 36,
              marginRight: 0,
              x: {
                type: "log",
                domain: [left, right],
                ticks: ticks.filter((_, at) => width / ticks.length > 55 || at % 2),
                tickFormat: duration,
                label: "Time to fit and answer each in turn",
                labelArrow: false,
              },
              y: {
                domain: [bottom, top],
                label: `${measure}, ${better} is better`,
                labelArrow: false,
                ticks: 6,
                tickSize: 0,
              },
              marks: [
                Plot.ruleX(ticks, { stroke: "var(--rule)" }),
                Plot.ruleY(points, { ...leader, y: "value", x1: "ms", x2: edge }),
                Plot.link(points, {
                  ...leader,
                  strokeWidth: 1,
                  curve: "bump-x",
                  x1: edge,
                  y1: "value",
                  x2: right,
                  y2: besideName,
                }),
                Plot.dot(points, {
                  ...dot,
                  x: "pairwiseMs",
                  stroke: color,
                  fill: "var(--paper)",
                  r: 3.5,
                  strokeWidth: 1,
                }),
                Plot.dot(points, { ...dot, fill: color, r: 4 }),
                Plot.dot([chosen], { ...dot, fill: color, stroke: "var(--paper)", r: 6 }),
                Plot.dot(
                  points.flatMap((point) => [point, { ...point, ms: point.pairwiseMs }]),
                  Plot.pointer({ ...dot, stroke: "none" }),
                ),
              ],
            })}
          />
        </div>
        <fieldset
          aria-label="Point out a method"
          style={{ marginTop: `${TOP}px`, height: `${height}px` }}
        >
          {points.map(({ name, ours }) => (
            <Radio key={name} name={group} of={choose} value={name}>
              <span class={ours ? "like" : ""}>{name}</span>
            </Radio>
          ))}
        </fieldset>
      </div>
      <p class="readout" role="status">
        <strong>{chosen.name}</strong> has an {measure} of {chosen.value.toFixed(3)}, and takes{" "}
        {duration(chosen.ms)}
        {chosen.pairwiseMs && `, or ${duration(chosen.pairwiseMs)} pair by pair`}.
      </p>
    </>
  );
}
