import { useRef, useState } from "preact/hooks";
import { cancelLoading, type Dataset, loading, openSource } from "../../state/dataset";
import { announce } from "../../state/notices";
import { removeSaved } from "../../state/saving";
import { GROUPLENS, type Source, saved, sources } from "../../state/sources";
import { FilePicker } from "../../ui/controls";
import { Waiting } from "../../ui/Status";
import { Dropped } from "./Preview";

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
  const [dropped, setDropped] = useState<File[]>();
  const section = useRef<HTMLElement>(null);
  const close = () => {
    setDropped(undefined);
    section.current?.querySelector<HTMLElement>(".drop-zone input")?.focus();
  };
  const edit = ({ id }: Source) => setDropped(saved.rows.value.get(id)?.files.slice());
  return (
    <section ref={section}>
      <h2>Datasets</h2>
      <ul class="rows" aria-label="Datasets">
        {sources.value.map((source) => (
          <li key={source.id}>
            <div>
              <span class="title">{source.title}</span>
              <p class="note">{noteOn(source)}</p>
            </div>
            <div class="actions">
              {source.origin === "device" &&
                Object.entries({ Edit: edit, Remove: remove }).map(([name, act]) => (
                  <button
                    key={name}
                    type="button"
                    class="quiet"
                    aria-label={`${name} ${source.title}`}
                    onClick={() => act(source)}
                  >
                    {name}
                  </button>
                ))}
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
      <FilePicker class="drop-zone" multiple onFiles={setDropped}>
        <span class="title">Drop a zip or CSV here, or choose one</span>
        <span class="note">
          Orders, plays or ratings, in any language. You will see how it is read before it opens.
        </span>
      </FilePicker>
      {dropped && <Dropped key={dropped} data={data} files={dropped} onClose={close} />}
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
