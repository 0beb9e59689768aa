import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { downloadCsv } from "../../lib/download";
import { plural } from "../../lib/format";
import type { Dataset } from "../../state/dataset";
import { hrefOf } from "../../state/url";
import { JobControls } from "../../ui/JobControls";
import { conduct, type Experiment, type Result } from "./conduct";
import { Frame, slugOf } from "./Frame";
import { leave, makeWay, runOf } from "./runs";

interface Props {
  data: Dataset;
  name: string;
  title: string;
  experiment: Experiment;
  /** It fits PMF and BNMF or is as slow, so on large data it waits to be asked. */
  costly?: boolean;
  /** It means something on purchases and plays too. */
  needsNoRatings?: boolean;
  controls?: ComponentChildren;
  /** The rows of its download. The dataset and the settings are added to each. */
  csv(results: Result[]): Parameters<typeof downloadCsv>[1];
  children(results: Result[], isDone: boolean): ComponentChildren;
}

export function Figure(props: Props) {
  const { data, name, title, needsNoRatings } = props;
  if (needsNoRatings || data.hasStars) return <Rerun {...props} />;
  return (
    <Frame name={name} title={title}>
      <p class="caption">
        This needs ratings, and {data.title} says only who had what. To rerun it, open rated films
        under <a href={hrefOf("data")}>Data</a>.
      </p>
    </Frame>
  );
}

/** Runs when it comes into view, and again when its settings change. */
function Rerun({ data, name, title, experiment, costly, controls, csv, children }: Props) {
  const run = runOf(name);
  const { job } = run;
  const visible = useSignal(false);
  const settings = JSON.stringify(experiment);
  const quick = data.ratings.summary.ratings <= (costly ? 2e5 : 2e6);
  const start = (asked: boolean) => {
    run.settings.value = settings;
    run.asked = asked;
    job.start(data, (lab) => conduct(lab, experiment));
    makeWay();
  };

  useEffect(() => {
    run.inView = visible.value;
    if (run.settings.value !== settings) job.reset();
    if (visible.value && quick && job.state.value === "idle") start(false);
    else makeWay();
  }, [visible.value, settings]);
  useEffect(() => () => leave(run), []);

  const results = run.settings.value === settings ? job.rows.value : [];
  const download = () => {
    const { seed } = experiment.options;
    const [{ folds, users }] = results;
    const common = { seed, splits: folds.length, peoplePerSplit: users };
    const rows = csv(results).map((row) => ({ dataset: data.title, ...row, ...common }));
    downloadCsv(`ejnr-${slugOf(name)}.csv`, rows);
  };
  const onVisible = (now: boolean) => {
    visible.value = now;
  };
  return (
    <Frame name={name} title={title} onVisible={onVisible}>
      <JobControls job={job} name={name} onRun={() => start(true)} onDownload={download}>
        {controls}
      </JobControls>
      <div class={results.length === 0 && (quick || job.busy) ? "outcome awaited" : "outcome"}>
        {results.length > 0 && children(results, job.state.value === "done")}
      </div>
      {results.length > 0 && (
        <p class="note">
          Computed on this device, on {data.title}. {howMeasured(experiment, results)}
        </p>
      )}
      {!quick && job.state.value === "idle" && (
        <p class="note">On data of this size it takes a while, so it waits for you.</p>
      )}
    </Frame>
  );
}

function howMeasured({ timed }: Experiment, results: Result[]) {
  if (!timed) {
    const sentences = results.flatMap(({ protocol }) => protocol.split(/(?<=\.) /));
    return [...new Set(sentences)].join(" ");
  }
  const people =
    timed.clock === "fit" ? "" : `, for ${plural(results[0].users, "person", "people")}`;
  return `The median and the range of ${timed.runs} runs after a warm-up${people}. Quick work is repeated within a run, and very slow work is run once.`;
}
