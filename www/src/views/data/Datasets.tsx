import { cancelLoading, type Dataset, loading, openFiles, openSource } from "../../state/dataset";
import { announce } from "../../state/notices";
import { GROUPLENS, removeSaved, type Source, saved, sources } from "../../state/sources";
import { FilePicker } from "../../ui/controls";
import { Waiting } from "../../ui/Status";

const ORIGINS = { site: "Comes with this site", generated: "Made up on the spot; no real people" };
const STATES = {
  saved: "Saved on this device",
  saving: "Saving…",
  failed: "Not saved: it will be gone when you close the tab",
};

const noteOn = ({ id, origin }: Source) =>
  origin === "device" ? STATES[saved.stateOf(id)] : ORIGINS[origin];

async function remove({ id, title }: Source) {
  announce(`Removed ${title}.`, await removeSaved(id));
}

export function Datasets({ data }: { data: Dataset }) {
  const absent = GROUPLENS.filter(({ id }) => !sources.value.some((source) => source.id === id));
  return (
    <section>
      <h2>Datasets</h2>
      <ul class="rows" aria-label="Datasets">
        {sources.value.map((source) => (
          <li key={source.id}>
            <div>
              <span class="title">{source.title}</span>
              <p class="note">{noteOn(source)}</p>
            </div>
            <div class="actions">
              {source.origin === "device" && (
                <button
                  type="button"
                  class="quiet"
                  aria-label={`Remove ${source.title}`}
                  onClick={() => remove(source)}
                >
                  Remove
                </button>
              )}
              {source.id === data.id ? (
                <span class="tag">In use</span>
              ) : (
                <button
                  type="button"
                  aria-label={`Open ${source.title}`}
                  onClick={() => openSource(source)}
                >
                  Open
                </button>
              )}
            </div>
          </li>
        ))}
        {absent.map(({ id, title }) => (
          <li key={id}>
            <div>
              <span class="title">{title}</span>
              <p class="note">Only GroupLens may hand this out. Get the zip, then drop it below.</p>
            </div>
            <a href={`https://files.grouplens.org/datasets/movielens/${id}.zip`}>{id}.zip</a>
          </li>
        ))}
      </ul>
      <FilePicker class="drop-zone" multiple onFiles={openFiles}>
        <span class="title">Drop a zip or CSV here, or choose one</span>
        <span class="note">
          Columns for user, item and, if you have it, rating. Add a file of titles if there is one.
        </span>
      </FilePicker>
      {loading.value && (
        <div class="controls">
          <Waiting {...loading.value} />
          <button type="button" onClick={cancelLoading}>
            Cancel
          </button>
        </div>
      )}
    </section>
  );
}
