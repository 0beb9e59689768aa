import type { Activity, Item } from "ejnr";
import { searcher } from "../lib/search";
import { namesOf, readable } from "../lib/titles";

export interface Film extends Item, Activity {
  /** As the catalog has it, whereas `title` is for reading. Absent where there is no catalog. */
  fullTitle?: string;
}

const decadeOf = ({ year }: Film) => (year ? `${year - (year % 10)}s` : undefined);
const distinct = (values: (string | undefined)[]) =>
  [...new Set(values)].filter((value) => value !== undefined).sort();

function toFilm({ id, ratings, likes, mean }: Activity, item?: Item): Film {
  const { year, genres = [] } = item ?? {};
  const fullTitle = item?.title || undefined;
  const title = fullTitle ? readable(fullTitle, year) : `Item ${id}`;
  return { id, ratings, likes, mean, title, fullTitle, year, genres };
}

/** A dataset's rated items, for looking up, searching and filtering. */
export class Films {
  /** The most rated first. */
  readonly all: Film[];
  readonly genres: string[];
  readonly decades: string[];
  /** What to call them. */
  readonly noun: "film" | "item";
  /** The ids under which the catalog repeats a film. They are never offered. */
  readonly secondListings: string[];
  readonly #firstListings: Map<string, string>;
  readonly #distinct: Film[];
  readonly #byId: Map<string, Film>;
  readonly #catalog: Map<string, Item>;
  #find?: (query: string) => Film[];

  constructor(activity: Activity[], catalog: Item[], duplicates: string[][]) {
    const items = new Map(catalog.map((item) => [item.id, item]));
    this.all = activity.map((each) => toFilm(each, items.get(each.id)));
    this.all.sort((a, b) => b.ratings - a.ratings);
    this.#byId = new Map(this.all.map((film) => [film.id, film]));
    this.#firstListings = new Map(
      duplicates.flatMap(([first, ...rest]) => rest.map((id) => [id, first])),
    );
    this.secondListings = [...this.#firstListings.keys()];
    this.#distinct = this.all.filter(({ id }) => !this.#firstListings.has(id));
    this.#catalog = items;
    this.genres = distinct(this.all.flatMap((film) => film.genres));
    this.decades = distinct(this.all.map(decadeOf));
    this.noun = this.decades.length > 0 ? "film" : "item";
  }

  has(id: string) {
    return this.#byId.has(id) || this.#catalog.has(id);
  }

  /** The id that stands for all of a film's listings. */
  firstListing(id: string) {
    return this.#firstListings.get(id) ?? id;
  }

  /** An import can name a film that is in the catalog, but that nobody rated. */
  get(id: string) {
    return (
      this.#byId.get(id) ?? toFilm({ id, ratings: 0, likes: 0, mean: 0 }, this.#catalog.get(id))
    );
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

  /** Well known and split between likes and dislikes, so that one rating says a lot. */
  divisive() {
    const split = ({ likes, ratings }: Film) => (likes * (ratings - likes)) ** 2 / ratings ** 3;
    return this.#distinct.slice(0, 240).sort((a, b) => split(b) - split(a));
  }

  /** The ids that pass both filters, or nothing if neither is one of this dataset's. */
  within(genre: string, decade: string) {
    const [byGenre, byDecade] = [this.genres.includes(genre), this.decades.includes(decade)];
    if (!byGenre && !byDecade) return undefined;
    return this.all
      .filter((film) => !byGenre || film.genres.includes(genre))
      .filter((film) => !byDecade || decadeOf(film) === decade)
      .map((film) => film.id);
  }
}
