import type { Dataset } from "../../state/dataset";
import type { Film } from "../../state/films";
import { forget, isLiked, taste } from "../../state/tastes";
import { useSteadyFocus } from "../../ui/hooks";
import { Opinion } from "../../ui/Stars";
import { AlikeTitle } from "./Alike";

interface Props {
  name: string;
  data: Dataset;
  films: Film[];
  /** It lists the profile itself, where "Added" would go without saying. */
  isProfile?: boolean;
}

export function RatingList({ name, data, films, isProfile }: Props) {
  const rated = new Set(taste.value.rated.map(({ item }) => item));
  const { hasStars } = data;
  /** A mark that was made on other data may be one that this data's control cannot show. */
  const tagOf = (film: Film) =>
    hasStars ? !taste.value.stars.has(film.id) && "liked" : !isLiked(data, film) && "disliked";
  return (
    <ul class="rows ratings" aria-label={name} ref={useSteadyFocus<HTMLUListElement>()}>
      {films.map((film) => {
        const tag = rated.has(film.id) && tagOf(film);
        const what = hasStars ? `your rating of ${film.title}` : film.title;
        return (
          <li key={film.id}>
            <AlikeTitle data={data} film={film} />
            {tag && <span class="tag">{tag}</span>}
            {(hasStars || !isProfile) && <Opinion data={data} film={film} />}
            {rated.has(film.id) && (
              <button
                type="button"
                class="quiet dismiss"
                aria-label={`Remove ${what}`}
                title="Remove"
                onClick={() => forget(data, [film.id], `Removed ${what}.`)}
              >
                ×
              </button>
            )}
          </li>
        );
      })}
    </ul>
  );
}
