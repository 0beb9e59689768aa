import type { Dataset } from "../../state/dataset";
import type { Film } from "../../state/films";
import { useSteadyFocus } from "../../ui/hooks";
import { Stars } from "../../ui/Stars";
import { Title } from "../../ui/Title";

export function RatingList({ name, data, films }: { name: string; data: Dataset; films: Film[] }) {
  return (
    <ul class="rows" aria-label={name} ref={useSteadyFocus<HTMLUListElement>()}>
      {films.map((film) => (
        <li key={film.id}>
          <Title film={film} />
          <Stars data={data} film={film} />
        </li>
      ))}
    </ul>
  );
}
