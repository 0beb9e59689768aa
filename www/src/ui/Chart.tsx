import type { PlotOptions } from "@observablehq/plot";
import { useEffect, useRef, useState } from "preact/hooks";
import { useAnswer } from "./hooks";
import { Failure, Waiting } from "./Status";

export type Plot = typeof import("./plot");

interface Props {
  /** What it shows, for those who cannot see it. */
  label: string;
  draw(Plot: Plot, width: number): PlotOptions;
  /** It is drawn again when one of these changes. */
  inputs: unknown[];
}

/** Charts are drawn one to a frame, so that a page of them never blocks input. */
let turn: Promise<unknown> = Promise.resolve();
function nextTurn(signal: AbortSignal) {
  const nextFrame = () =>
    new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  // A drawing that is already out of date keeps nobody waiting.
  turn = turn.then(() => signal.aborted || nextFrame());
  return turn;
}

/** The chart library is fetched when the first chart is shown. */
export function Chart({ label, draw, inputs }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const { value: drawn, error } = useAnswer(
    async (signal) => {
      const Plot = await import("./plot");
      await nextTurn(signal);
      if (signal.aborted || width === 0) return false;
      const chart = Plot.plot({ width, className: "plot", ...draw(Plot, width) });
      chart.setAttribute("aria-hidden", "true");
      frame.current?.replaceChildren(chart);
      return true;
    },
    [width, ...inputs],
  );
  return (
    <>
      <div class="chart" role="img" aria-label={label} ref={frame} />
      {error ? (
        <Failure error={error}>Reload the page to draw this chart.</Failure>
      ) : (
        !drawn && <Waiting label="Drawing" />
      )}
    </>
  );
}
