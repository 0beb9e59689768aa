import { short } from "../../lib/format";
import { Chart } from "../../ui/Chart";
import { Table } from "../../ui/Table";

export interface Point {
  series: string;
  x: number;
  y?: number;
}

interface Props {
  points: Point[];
  x: string;
  y: string;
  /** Start the vertical axis at zero. */
  zero?: boolean;
}

export const PUBLISHED = ", published";
const unique = <T,>(values: T[]) => [...new Set(values)];

/** A line for each series. A published one is dashed, in the color of its rerun. */
export function Lines({ points, x, y, zero }: Props) {
  const names = unique(points.map((point) => point.series));
  const hues = unique(names.map((name) => name.replace(PUBLISHED, "")));
  const color = (name: string) => `var(--series-${hues.indexOf(name.replace(PUBLISHED, "")) + 1})`;
  const of = (name: string) => points.filter((point) => point.series === name);
  const xs = unique(points.map((point) => point.x));
  return (
    <>
      {names.length > 1 && (
        <ul class="legend">
          {names.map((name) => (
            <li
              key={name}
              class={name.endsWith(PUBLISHED) ? "dashed" : ""}
              style={{ "--hue": color(name) }}
            >
              {name}
            </li>
          ))}
        </ul>
      )}
      <Chart
        label={`${y} against ${x}. The numbers follow.`}
        inputs={[JSON.stringify(points)]}
        draw={(Plot, width) => ({
          height: 280,
          marginTop: 30,
          marginBottom: 40,
          marginLeft: 48,
          x: { label: x, labelArrow: false, ticks: Math.min(8, width / 70), inset: 6 },
          y: { label: y, labelArrow: false, ticks: 5, tickSize: 0, grid: true, nice: true, zero },
          marks: names.toReversed().map((name) =>
            Plot.lineY(of(name), {
              x: "x",
              y: "y",
              stroke: color(name),
              strokeWidth: name === names[0] ? 2.5 : 1.5,
              ...(name.endsWith(PUBLISHED)
                ? { strokeDasharray: "4 4" }
                : { marker: names.length < 5 && "dot" }),
            }),
          ),
        })}
      />
      <details>
        <summary>The numbers</summary>
        <Table
          label={`${y} by ${x}`}
          rows={xs}
          columns={[
            { name: x, cell: short },
            ...names.map((name) => ({
              name,
              class: "number",
              cell: (at: number) =>
                of(name)
                  .find((point) => point.x === at)
                  ?.y?.toFixed(3) ?? "–",
            })),
          ]}
        />
      </details>
    </>
  );
}
