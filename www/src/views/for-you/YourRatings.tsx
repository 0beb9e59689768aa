import { useSignal } from "@preact/signals";
import { plural } from "../../lib/format";
import type { Dataset } from "../../state/dataset";
import { taste } from "../../state/tastes";
import { importExport } from "../../state/transfer";
import { FilePicker } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { Failure, Waiting } from "../../ui/Status";
import { usePaging } from "../../ui/Table";
import { Dismissed } from "./Dismissed";
import { RatingList } from "./RatingList";

export function YourRatings({ data }: { data: Dataset }) {
  const { rated, elsewhere } = taste.value;
  const { shown, more } = usePaging(rated, 6);
  const file = useSignal<File>();
  return (
    <section class="yours" aria-label="Your ratings">
      <div class="section-head">
        <h2>Your ratings</h2>
      </div>
      <RatingList name="Rated" data={data} films={shown.map(({ item }) => data.films.get(item))} />
      {more}
      {rated.length === 0 && <p class="note">None yet. One is enough to change the picks.</p>}
      {elsewhere > 0 && (
        <p class="note">
          Kept for other datasets: {plural(elsewhere, "rating")} with no match in {data.title}.
        </p>
      )}
      <Dismissed data={data} />
      <FilePicker
        class="button"
        accept=".csv,.zip"
        onFiles={([chosen]) => {
          file.value = chosen;
        }}
      >
        Import from Letterboxd or IMDb
      </FilePicker>
      {file.value && <ImportReport key={file.value} data={data} file={file.value} />}
    </section>
  );
}

function ImportReport({ data, file }: { data: Dataset; file: File }) {
  const { value, error } = useAnswer(() => importExport(data, file), []);
  if (error) {
    return (
      <Failure error={error}>
        Choose the zip or ratings.csv that Letterboxd exports, or IMDb’s ratings CSV.
      </Failure>
    );
  }
  if (!value) return <Waiting label={`Matching ${file.name}`} />;
  // The import was undone, or was for another profile.
  if (!value.holds()) return null;
  return (
    <div class="note" role="status">
      Matched {plural(value.matched, "film")}.
      {value.unmatched.length > 0 && (
        <details>
          <summary>
            {value.unmatched.length} not in {data.title}
          </summary>
          {value.unmatched
            .map(({ title, year }) => (year ? `${title} (${year})` : title))
            .join(" · ")}
        </details>
      )}
    </div>
  );
}
