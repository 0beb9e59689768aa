import { downloadCsv } from "../../lib/download";
import { count } from "../../lib/format";
import { timingColumns } from "../../lib/timing";
import type { Dataset } from "../../state/dataset";
import { lastingJob } from "../../state/job";
import { choiceSetting, numberSetting } from "../../state/url";
import { NumberField, Segments } from "../../ui/controls";
import { JobControls } from "../../ui/JobControls";
import { Table } from "../../ui/Table";
import { measured, Time } from "../../ui/Time";
import { Frontier } from "./Frontier";
import { type MethodResult, PAIRWISE_SAMPLE, raceMethods } from "./methods";

const job = lastingJob<MethodResult>();
const sample = numberSetting("racers", 200, { min: 10, max: 100_000 });
const measure = choiceSetting("accuracy", { ndcg: "Quality of the list", mae: "Error in stars" });

const toCsv = (row: MethodResult, hasStars: boolean) => ({
  method: row.name,
  peopleTested: row.users,
  ndcgAt10: row.ndcg,
  ...(hasStars && { mae: row.mae }),
  medianMsToFit: row.fitMs,
  medianMsPerPairwiseSearch: row.pairwise?.ms,
  medianMsPerListsSearch: row.lists?.ms,
  ...timingColumns(row.answer, "PerAnswer"),
});

const error = { name: "MAE", class: "number", cell: (row: MethodResult) => row.mae?.toFixed(3) };

const time = (name: string, of: "pairwise" | "lists" | "answer") => ({
  name,
  class: "number",
  cell: ({ [of]: timing }: MethodResult) => (timing ? <Time {...timing} /> : ""),
});

export function MethodRace({ data }: { data: Dataset }) {
  const { hasStars } = data;
  const { users } = data.ratings.summary;
  const rows = job.rows.value;
  return (
    <section>
      <h2>EJNR against everything else</h2>
      <p>
        Speed is no use if the picks are poor. Here a fifth of the data is hidden, and each method
        learns from the rest. Every similarity runs two ways: pair by pair, as the paper timed it,
        and through posting lists, its fastest fair form.{" "}
        {hasStars
          ? "PMF and BNMF, which learn a model of everyone’s taste, come last."
          : "This data holds no ratings, so the methods that compare or predict them stay out."}
      </p>
      <JobControls
        job={job}
        name="the method race"
        onRun={() => job.start(data, (lab) => raceMethods(lab, sample.value))}
        onDownload={() =>
          downloadCsv(
            "ejnr-methods.csv",
            rows.map((row) => ({ dataset: data.title, ...toCsv(row, hasStars) })),
          )
        }
      >
        <NumberField label="People tested" of={sample} />
      </JobControls>
      {rows.length > 0 && (
        <>
          <figure>
            {hasStars && <Segments label="Accuracy" of={measure} />}
            <Frontier rows={rows} measure={hasStars ? measure.value : "ndcg"} users={users} />
            <figcaption class="caption">
              The best place is the top left. Times are scaled up from single answers, which cost
              more than listing everyone at once. Filled dots go through posting lists; rings are
              the same similarity pair by pair. Choose a name or a dot to read it.
            </figcaption>
          </figure>
          <Table
            label="Methods"
            rows={rows}
            columns={[
              {
                name: "Method",
                cell: (row) => (row.ours ? <strong class="like">{row.name}</strong> : row.name),
              },
              { name: "nDCG@10", class: "number", cell: (row) => row.ndcg?.toFixed(3) },
              ...(hasStars ? [error] : []),
              { name: "Fitting", class: "number", cell: (row) => measured(row.fitMs) },
              time("Pair by pair", "pairwise"),
              time("Posting lists", "lists"),
              time("Whole answer", "answer"),
            ]}
          />
          <p class="caption">
            The last three columns are for one person: finding their neighbors, in both ways, and
            all the work up to their picks. All is measured on the same {count(rows[0].users)}{" "}
            people; pair by pair is timed on at most {PAIRWISE_SAMPLE}. nDCG@10 is 1 when ten picks
            from the whole catalog are all hidden likes.
            {hasStars && " MAE is how far a predicted rating misses on average."}
          </p>
        </>
      )}
    </section>
  );
}
