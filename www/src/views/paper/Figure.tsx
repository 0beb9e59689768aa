import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { downloadCsv } from "../../lib/download";
import { REPEATS } from "../../lib/timing";
import type { Dataset } from "../../state/dataset";
import { Job } from "../../state/job";
import { JobControls } from "../../ui/JobControls";
import { conduct, type Experiment, type Result } from "./experiments";

interface Props {
  data: Dataset;
  name: string;
  title: string;
  experiment: Experiment;
  /** It fits PMF and BNMF or is as slow, so on large data it waits to be asked. */
  costly?: boolean;
  controls?: ComponentChildren;
  children(results: Result[]): ComponentChildren;
}

/** Runs when it comes into view, and again when its settings change. */
export function Figure({ data, name, title, experiment, costly, controls, children }: Props) {
  const job = useMemo(() => new Job<Result>(), []);
  const frame = useRef<HTMLElement>(null);
  const visible = useSignal(false);
  const settings = JSON.stringify(experiment);
  const quick = data.ratings.summary.ratings <= (costly ? 2e5 : 2e6);
  const run = () => job.start(data, (lab) => conduct(lab, experiment));

  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      visible.value = entries[entries.length - 1].isIntersecting;
      // A figure that was scrolled past gives up its turn.
      if (!visible.value && job.state.value === "queued") job.reset();
    });
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => () => job.reset(), [settings]);
  useEffect(() => {
    if (visible.value && quick && job.state.value === "idle") run();
  }, [visible.value, settings]);

  const results = job.rows.value;
  const download = () =>
    downloadCsv(
      `${name}.csv`,
      results.flatMap(({ spread, folds, time, errorBySimilarity = [{}], index, ...rest }) =>
        errorBySimilarity.map((bin) => ({
          dataset: data.title,
          ...rest,
          buildMs: time.build,
          neighborsMs: time.neighbors,
          predictionMs: time.prediction,
          ...bin,
        })),
      ),
    );
  return (
    <figure class="figure" ref={frame} aria-label={name}>
      <figcaption>
        <strong>{name}</strong> {title}
      </figcaption>
      <JobControls job={job} name={name} onRun={run} onDownload={download}>
        {controls}
      </JobControls>
      <div class={results.length === 0 && (quick || job.busy) ? "outcome awaited" : "outcome"}>
        {results.length > 0 && children(results)}
      </div>
      {results.length > 0 && (
        <p class="note">
          Computed here on {data.title}. {howMeasured(experiment, results)}
        </p>
      )}
      {!quick && job.state.value === "idle" && (
        <p class="note">On data of this size it takes a while, so it waits for you.</p>
      )}
    </figure>
  );
}

function howMeasured({ timed }: Experiment, results: Result[]) {
  if (!timed) {
    const sentences = results.flatMap(({ protocol }) => protocol.split(/(?<=\.) /));
    return [...new Set(sentences)].join(" ");
  }
  const people = timed === "build" ? "" : `, for ${results[0].users} people`;
  return `The median of ${REPEATS} runs after a warm-up${people}; slow entries run once.`;
}
