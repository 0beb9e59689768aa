import uFuzzy from "@leeoniya/ufuzzy";
import type { Activity, Item } from "ejnr";

export interface Film extends Item, Activity {
  /** As the catalog has it, whereas `title` is for reading. Absent where there is no catalog. */
  fullTitle?: string;
}

const fuzzy = new uFuzzy({
  intraMode: 1,
  intraIns: 1,
  unicode: true,
  interSplit: "[^\\p{L}\\d']+",
  intraChars: "[\\p{L}\\d']",
  intraContr: "'\\p{L}{1,2}\\b",
  // Whole words first, then the fewest typos, then the best known: the haystack is in that order.
  sort: ({ idx, terms, intraIns }) =>
    [...idx.keys()].sort(
      (a, b) => terms[b] - terms[a] || intraIns[a] - intraIns[b] || idx[a] - idx[b],
    ),
});

const plain = (text: string) => uFuzzy.latinize(text).toLowerCase();
const decadeOf = ({ year }: Film) => (year ? `${year - (year % 10)}s` : undefined);
const distinct = (values: (string | undefined)[]) =>
  [...new Set(values)].filter((value) => value !== undefined).sort();

/** "Celebration, The (Festen)" becomes "The Celebration". */
const asSpoken = (title: string) =>
  title.replace(/(.) \(.*\)$/, "$1").replace(/^(.+), (The|An?|L[ae]s?|El|Il|Das|Der)$/, "$2 $1");

function toFilm({ id, ratings, likes, mean }: Activity, item?: Item): Film {
  const { year, genres = [] } = item ?? {};
  const fullTitle = item?.title || undefined;
  // Only a film's brackets hold another name for it. A product's may hold its size.
  const title = fullTitle && year ? asSpoken(fullTitle) : (fullTitle ?? `Item ${id}`);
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
  readonly #byId: Map<string, Film>;
  readonly #catalog: Map<string, Item>;
  #haystack?: string[];

  constructor(activity: Activity[], catalog: Item[]) {
    const items = new Map(catalog.map((item) => [item.id, item]));
    this.all = activity.map((each) => toFilm(each, items.get(each.id)));
    this.all.sort((a, b) => b.ratings - a.ratings);
    this.#byId = new Map(this.all.map((film) => [film.id, film]));
    this.#catalog = items;
    this.genres = distinct(this.all.flatMap((film) => film.genres));
    this.decades = distinct(this.all.map(decadeOf));
    this.noun = this.decades.length > 0 ? "film" : "item";
  }

  has(id: string) {
    return this.#byId.has(id) || this.#catalog.has(id);
  }

  /** An import can name a film that is in the catalog, but that nobody rated. */
  get(id: string) {
    return (
      this.#byId.get(id) ?? toFilm({ id, ratings: 0, likes: 0, mean: 0 }, this.#catalog.get(id))
    );
  }

  /** Forgives a typo in each word, accents, and the order of the words. */
  search(query: string, count: number) {
    this.#haystack ??= this.all.map(({ title, fullTitle = title, year = "" }) =>
      plain(`${fullTitle} ${year}`),
    );
    // uFuzzy reads quotes and a leading dash as operators.
    const needle = plain(query).replace(/["-]/g, " ");
    const [matches, info, order] = fuzzy.search(this.#haystack, needle, 4);
    const ranked = order && info ? order.map((place) => info.idx[place]) : (matches ?? []);
    return ranked.slice(0, count).map((index) => this.all[index]);
  }

  /** Well known and split between likes and dislikes, so that one rating says a lot. */
  divisive() {
    const split = ({ likes, ratings }: Film) => (likes * (ratings - likes)) ** 2 / ratings ** 3;
    return this.all.slice(0, 240).sort((a, b) => split(b) - split(a));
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
