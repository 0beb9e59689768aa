import { useSignal } from "@preact/signals";
import { plural } from "../../lib/format";
import type { Dataset } from "../../state/dataset";
import { taste } from "../../state/tastes";
import { FilePicker, setTo } from "../../ui/controls";
import { ImportReport } from "../../ui/ImportReport";
import { usePaging } from "../../ui/Table";
import { Dismissed } from "./Dismissed";
import { RatingList } from "./RatingList";

export function YourRatings({ data }: { data: Dataset }) {
  const { rated, elsewhere } = taste.value;
  const { shown, more } = usePaging(rated, 6);
  const { words, hasStars, films } = data;
  const takesFilms = hasStars || films.noun === "film";
  const files = useSignal<File[] | undefined>();
  return (
    <section class="yours" aria-label={`Your ${words.profile}`}>
      <div class="section-head">
        <h2>Your {words.profile}</h2>
      </div>
      <RatingList
        name={words.done}
        data={data}
        films={shown.map(({ item }) => films.get(item))}
        isProfile
      />
      {more}
      {rated.length === 0 && <p class="note">Nothing yet. One is enough to change the picks.</p>}
      {elsewhere > 0 && takesFilms && (
        <p class="note">
          Kept for other datasets: {plural(elsewhere, "rating")} with no match in {data.title}.
        </p>
      )}
      <Dismissed data={data} />
      {takesFilms && (
        <FilePicker class="button" accept=".csv,.zip" onFiles={setTo(files)}>
          Import from Letterboxd or IMDb
        </FilePicker>
      )}
      {files.value && <ImportReport key={files.value} data={data} files={files.value} />}
    </section>
  );
}
