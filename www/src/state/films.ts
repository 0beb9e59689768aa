import type { Activity, Item } from "ejnr";
import { capitalized } from "../lib/format";
import { searcher } from "../lib/search";
import { namesOf, readable } from "../lib/titles";

export interface Film extends Item, Activity {
  /** As the catalog has it, whereas `title` is for reading. Absent where there is no catalog. */
  fullTitle?: string;
}

const decadeOf = ({ year }: Film) => (year ? `${year - (year % 10)}s` : undefined);
const distinct = (values: (string | undefined)[]) =>
  [...new Set(values)].filter((value) => value !== undefined).sort();

/** An id may be a name already, but a number alone would say nothing. */
const untitled = (id: string, noun: string) =>
  /\p{L}/u.test(id) ? id : `${capitalized(noun)} ${id}`;

function toFilm(
  { id, ratings, likes, mean }: Activity,
  item: Item | undefined,
  noun: string,
): Film {
  const { year, genres = [] } = item ?? {};
  const fullTitle = item?.title || undefined;
  const title = fullTitle ? readable(fullTitle, year) : untitled(id, noun);
  return { id, ratings, likes, mean, title, fullTitle, year, genres };
}

const unrated = (id: string) => ({ id, ratings: 0, likes: 0, mean: 0 });

/** A dataset's items, for looking up, searching and filtering. */
export class Films {
  /** Those that someone has had, the most rated first. */
  readonly all: Film[];
  readonly genres: string[];
  readonly decades: string[];
  /** What to call them. */
  readonly noun: string;
  /** The ids under which the catalog repeats a film. They are never offered. */
  readonly secondListings: string[];
  readonly #firstListings: Map<string, string>;
  /** Each once, and at the end those that only the catalog knows. */
  readonly #distinct: Film[];
  readonly #byId: Map<string, Film>;
  #find?: (query: string) => Film[];

  constructor(activity: Activity[], catalog: Item[], duplicates: string[][], noun = "item") {
    const items = new Map(catalog.map((item) => [item.id, item]));
    this.noun = noun === "item" && catalog.some(({ year }) => year) ? "film" : noun;
    this.all = activity.map((each) => toFilm(each, items.get(each.id), noun));
    this.all.sort((a, b) => b.ratings - a.ratings);
    this.#byId = new Map(this.all.map((film) => [film.id, film]));
    for (const item of catalog) {
      if (!this.#byId.has(item.id)) this.#byId.set(item.id, toFilm(unrated(item.id), item, noun));
    }
    this.#firstListings = new Map(
      duplicates.flatMap(([first, ...rest]) => rest.map((id) => [id, first])),
    );
    this.secondListings = [...this.#firstListings.keys()];
    this.#distinct = [...this.#byId.values()].filter(({ id }) => !this.#firstListings.has(id));
    this.genres = distinct(this.#distinct.flatMap((film) => film.genres));
    this.decades = distinct(this.#distinct.map(decadeOf));
  }

  has(id: string) {
    return this.#byId.has(id);
  }

  /** The id that stands for all of a film's listings. */
  firstListing(id: string) {
    return this.#firstListings.get(id) ?? id;
  }

  get(id: string) {
    return this.#byId.get(id) ?? toFilm(unrated(id), undefined, this.noun);
  }

  /** Starts to index the titles, and returns the search. */
  prepareSearch() {
    this.#find ??= searcher(this.#distinct, ({ title, fullTitle, year, ratings }) => ({
      names: [title, ...namesOf(fullTitle ?? title)],
      year,
      fame: ratings,
    }));
    return this.#find;
  }

  /** Every match, the best first. Forgives typos, accents, punctuation and the order of the words. */
  search(query: string) {
    return this.prepareSearch()(query);
  }

  /**
   * Well known and split between likes and dislikes, so that one rating says a lot. Where there are
   * no dislikes, simply the best known.
   */
  divisive() {
    const split = ({ likes, ratings }: Film) => (likes * (ratings - likes)) ** 2 / ratings ** 3;
    const known = this.#distinct.slice(0, 240).filter(({ ratings }) => ratings > 0);
    return known.sort((a, b) => split(b) - split(a));
  }

  /** The ids that pass both filters, or nothing if neither is one of this dataset's. */
  within(genre: string, decade: string) {
    const [byGenre, byDecade] = [this.genres.includes(genre), this.decades.includes(decade)];
    if (!byGenre && !byDecade) return undefined;
    return this.#distinct
      .filter((film) => !byGenre || film.genres.includes(genre))
      .filter((film) => !byDecade || decadeOf(film) === decade)
      .map((film) => film.id);
  }
}
