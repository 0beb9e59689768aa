import type { Dataset } from "../../state/dataset";
import type { Film } from "../../state/films";
import { forget, taste } from "../../state/tastes";
import { useSteadyFocus } from "../../ui/hooks";
import { Stars } from "../../ui/Stars";
import { Title } from "../../ui/Title";

export function RatingList({ name, data, films }: { name: string; data: Dataset; films: Film[] }) {
  const rated = new Set(taste.value.rated.map(({ item }) => item));
  return (
    <ul class="rows ratings" aria-label={name} ref={useSteadyFocus<HTMLUListElement>()}>
      {films.map((film) => (
        <li key={film.id}>
          <Title film={film} />
          {rated.has(film.id) && !taste.value.stars.has(film.id) && <span class="tag">liked</span>}
          <Stars data={data} film={film} />
          {rated.has(film.id) && (
            <button
              type="button"
              class="quiet dismiss"
              aria-label={`Remove your rating of ${film.title}`}
              title="Remove your rating"
              onClick={() => forget(data, [film.id], `Removed your rating of ${film.title}.`)}
            >
              ×
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
