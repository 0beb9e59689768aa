import { count } from "../../lib/format";
import type { Dataset } from "../../state/dataset";
import { forget, taste } from "../../state/tastes";
import { useSteadyFocus } from "../../ui/hooks";
import { usePaging } from "../../ui/Table";
import { Title } from "../../ui/Title";

/** What is kept out of the picks without a rating: dismissed here, or imported as seen. */
export function Dismissed({ data }: { data: Dataset }) {
  const { dismissed } = taste.value;
  const { shown, more } = usePaging(dismissed, 6);
  const list = useSteadyFocus<HTMLUListElement>();
  if (dismissed.length === 0) return null;
  return (
    <details>
      <summary>{count(dismissed.length)} dismissed or seen</summary>
      <ul class="rows" aria-label="Dismissed" ref={list}>
        {shown.map((item) => {
          const film = data.films.get(item);
          return (
            <li key={item}>
              <Title film={film} />
              <button
                type="button"
                class="quiet"
                aria-label={`Bring back ${film.title}`}
                onClick={() => forget(data, [item], `Brought back ${film.title}.`)}
              >
                Bring back
              </button>
            </li>
          );
        })}
      </ul>
      <div class="spread">
        {more}
        {dismissed.length > 1 && (
          <button
            type="button"
            class="quiet"
            onClick={() => forget(data, dismissed, "Brought back all that you dismissed.")}
          >
            Bring back all
          </button>
        )}
      </div>
    </details>
  );
}
