import { downloadCsv } from "../../lib/download";
import { count, short } from "../../lib/format";
import { timingColumns } from "../../lib/timing";
import type { Dataset } from "../../state/dataset";
import { lastingJob } from "../../state/job";
import { JobControls } from "../../ui/JobControls";
import { measured, Time } from "../../ui/Time";
import { Lane } from "./Lane";
import { CORES, coresOf, ENTRIES, HEATS, raceWholeJob, type WholeJobResult } from "./whole-job";

const job = lastingJob<WholeJobResult>();

export function WholeJobRace({ data }: { data: Dataset }) {
  const { users } = data.ratings.summary;
  const rows = job.rows.value;
  const slowest = Math.max(...rows.map((row) => row.ms));
  const download = () =>
    downloadCsv(
      "ejnr-whole-job.csv",
      rows.map((row) => ({
        dataset: data.title,
        users,
        method: row.method,
        workers: row.workers,
        identical: row.identical,
        medianMsToFit: row.fitMs,
        medianMsToList: row.listsMs,
        ...timingColumns(row, "InAll"),
      })),
    );

  return (
    <section>
      <h2>The whole job</h2>
      <p>
        Neighbors are only a step. What a site runs each night is to fit a model and then list the
        top ten of everyone, here {count(users)} {data.words.people}. Nothing is sampled.{" "}
        {CORES > 1
          ? `Each method runs on one core, and then on every core that this browser reports, which is ${CORES}.`
          : "This browser reports a single core, so there is no run on several."}
      </p>
      <JobControls
        job={job}
        name="the whole job"
        onRun={() => job.start(data, raceWholeJob)}
        onDownload={download}
      />
      <ol class="lanes" aria-label="Whole jobs">
        {HEATS.map(({ method, workers }, heat) => {
          const row = rows.at(heat);
          const [name, how] = ENTRIES[method];
          return (
            <Lane
              key={heat}
              name={`${name}, ${coresOf(workers)}`}
              note={row ? `${measured(row.fitMs)} to fit, ${measured(row.listsMs)} to list` : how}
              share={row && row.ms / slowest}
              isRival={workers < CORES}
            >
              {row ? <Time {...row} /> : "–"}
              {row && workers > 1 && <p class="note">{gain(rows[heat - 1], row)}</p>}
            </Lane>
          );
        })}
      </ol>
      {CORES > 1 && (
        <p class="caption">
          {verdict(rows)} Starting the other workers and copying the data to them is on the clock,
          so a job of under a second or two is often quicker on one core.
        </p>
      )}
    </section>
  );
}

function gain(alone: WholeJobResult, shared: WholeJobResult) {
  if (shared.slowest < alone.fastest) return `${short(alone.ms / shared.ms)}× as fast`;
  return shared.fastest > alone.slowest ? "slower" : "no clear gain";
}

function verdict(rows: WholeJobResult[]) {
  const differing = rows.find((row) => !row.identical);
  if (differing) {
    return `The lists of ${ENTRIES[differing.method][0]} differ. That is a bug: please report it.`;
  }
  return rows.length > 1 ? "✓ Identical lists and scores on one core and on all." : "";
}
