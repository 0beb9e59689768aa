import { plural } from "../lib/format";
import type { Dataset } from "../state/dataset";
import { importExport } from "../state/import-export";
import { useAnswer } from "./hooks";
import { Failure, Waiting } from "./Status";

/** Imports another site's export as it appears, and says how that went. */
export function ImportReport({ data, files }: { data: Dataset; files: File[] }) {
  const { value, error } = useAnswer(() => importExport(data, files), []);
  if (error) {
    return (
      <Failure error={error}>
        Choose the zip or ratings.csv that Letterboxd exports, or IMDb’s ratings CSV.
      </Failure>
    );
  }
  if (!value) return <Waiting label={`Matching ${files[0].name}`} />;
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
