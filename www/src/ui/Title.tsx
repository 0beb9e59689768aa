import type { Film } from "../state/films";

export function Title({ film }: { film: Film }) {
  return (
    <span class="title">
      {film.title} {film.year && <span class="year">{film.year}</span>}
    </span>
  );
}
