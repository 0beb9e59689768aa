import type { TargetedKeyboardEvent } from "preact";
import { plural } from "../lib/format";
import { toStars } from "../lib/stars";
import type { Dataset } from "../state/dataset";
import type { Film } from "../state/films";
import { isLiked, like, rate, taste } from "../state/tastes";
import type { Column } from "./Table";

const Star = () => (
  <svg class="star" viewBox="0 0 20 20" aria-hidden="true">
    <path d="M10 1.9l2.4 5.3 5.8.6-4.3 3.9 1.2 5.7-5.1-2.9-5.1 2.9 1.2-5.7L1.8 7.8l5.8-.6z" />
  </svg>
);

interface CountProps {
  data: Dataset;
  rating?: number;
  /** The stars that it came from. A coarse scale cannot give them back. */
  given?: number;
}

/** A rating on the dataset's scale, shown in stars. */
export function StarCount({ data, rating, given }: CountProps) {
  if (rating === undefined) return <>–</>;
  const stars = (given ?? toStars(rating, data.scale)).toFixed(1);
  return (
    <span class="star-count">
      {stars}
      <Star />
      <span class="unseen"> stars</span>
    </span>
  );
}

/** A table's column of stars, or none where the data has none. */
export function starColumn<Row>(
  data: Dataset,
  name: string,
  read: (row: Row) => Omit<CountProps, "data">,
  look = "",
): Column<Row>[] {
  const cell = (row: Row) => {
    const { rating, given } = read(row);
    return <StarCount data={data} rating={rating} given={given} />;
  };
  return data.hasStars ? [{ name, class: `number ${look}`, cell }] : [];
}

/** Arrow keys only move, since a rating may take the row away. Enter rates. */
function move(event: TargetedKeyboardEvent<HTMLElement>) {
  const { previousElementSibling, nextElementSibling } = event.target as HTMLElement;
  const next = { ArrowLeft: previousElementSibling, ArrowRight: nextElementSibling }[event.key];
  if (next instanceof HTMLElement) next.focus();
}

interface Props {
  data: Dataset;
  film: Film;
}

/** Takes the chosen profile's opinion of an item, in the form that the data has. */
export const Opinion = (props: Props) =>
  props.data.hasStars ? <Stars {...props} /> : <Like {...props} />;

/** A second press changes nothing, so a double tap is harmless. */
function Like({ data, film }: Props) {
  const isDone = isLiked(data, film);
  const name = isDone ? data.words.done : data.words.verb;
  return (
    <button
      type="button"
      class="add"
      aria-label={`${name} ${film.title}`}
      aria-disabled={isDone}
      onClick={() => like(data, film)}
    >
      {name}
    </button>
  );
}

function Stars({ data, film }: Props) {
  const given = taste.value.stars.get(film.id) ?? 0;
  return (
    <div class="stars" role="toolbar" aria-label={`Rate ${film.title}`} onKeyDown={move}>
      {[1, 2, 3, 4, 5].map((stars) => (
        <button
          key={stars}
          type="button"
          class={stars <= given ? "full" : stars < given + 1 ? "half" : undefined}
          tabIndex={stars === (Math.ceil(given) || 1) ? 0 : -1}
          aria-label={plural(stars, "star")}
          aria-pressed={stars === Math.ceil(given)}
          onClick={() => rate(data, film, stars)}
        >
          <Star />
        </button>
      ))}
    </div>
  );
}
