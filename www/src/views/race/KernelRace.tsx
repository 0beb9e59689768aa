import { downloadCsv } from "../../lib/download";
import { count, short } from "../../lib/format";
import { timingColumns } from "../../lib/timing";
import type { Dataset } from "../../state/dataset";
import { lastingJob } from "../../state/job";
import { JobControls } from "../../ui/JobControls";
import { Time } from "../../ui/Time";
import { KERNELS, type KernelResult, NEIGHBORS, raceKernels } from "./kernels";
import { Lane } from "./Lane";

const job = lastingJob<KernelResult>();
const isRival = (entry: string) => entry.startsWith("js-");

export function KernelRace({ data }: { data: Dataset }) {
  const { users } = data.ratings.summary;
  const rows = job.rows.value;
  const slowest = Math.max(...rows.map((row) => row.ms));
  const download = () =>
    downloadCsv(
      "ejnr-kernels.csv",
      rows.map((row) => ({
        dataset: data.title,
        users,
        kernel: row.entry,
        peopleTimed: row.sample,
        peopleCompared: row.compared,
        identical: row.identical,
        ...timingColumns(row, "ForEveryone"),
      })),
    );

  return (
    <section>
      <h2>Six ways to one answer</h2>
      <p>
        The task is to find the {NEIGHBORS} people most like each of {count(users)}, which means
        weighing {count(users * (users - 1))} pairs. Two entries are careful JavaScript; the rest
        are the engine’s kernels. Slow ones do a sample of the people, and their time is scaled up.
      </p>
      <JobControls
        job={job}
        name="the kernel race"
        onRun={() => job.start(data, raceKernels)}
        onDownload={download}
      />
      <ol class="lanes" aria-label="Kernels">
        {Object.entries(KERNELS).map(([entry, [name, how]]) => {
          const row = rows.find((each) => each.entry === entry);
          return (
            <Lane
              key={entry}
              name={name}
              note={how}
              share={row && row.ms / slowest}
              isRival={isRival(entry)}
            >
              {row ? <Time {...row} /> : job.state.value === "done" ? "No SIMD here" : "–"}
              {row && (
                <p class="note">
                  {row.sample < users ? `from ${count(row.sample)} people` : "everyone"}
                </p>
              )}
            </Lane>
          );
        })}
      </ol>
      <p class="caption">{verdict(rows)}</p>
    </section>
  );
}

function verdict(rows: KernelResult[]) {
  if (rows.length < 2) return "Shorter is faster. Indexes are built before the clock starts.";
  const differing = rows.find((row) => !row.identical);
  if (differing)
    return `The answers of ${KERNELS[differing.entry][0]} differ. That is a bug: please report it.`;
  const least = Math.min(...rows.slice(1).map((row) => row.compared));
  const [js, wasm] = [true, false].map((rival) =>
    Math.min(...rows.filter((row) => isRival(row.entry) === rival).map((row) => row.ms)),
  );
  const lead =
    job.state.value === "done"
      ? ` The best kernel has ${short(js / wasm)} times the speed of the best JavaScript.`
      : "";
  return `✓ Identical answers: the same neighbors, in the same order, with the same similarities, for at least ${count(least)} people each.${lead}`;
}
