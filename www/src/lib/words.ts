// What the app calls things. Ratings are given in stars; purchases and likes are simply had.
import type { Summary } from "ejnr";

const RATINGS = {
  headline: ["Rate a few.", "Find your next favorite."],
  promise: "finds those who share your taste, and shows what they loved",
  item: "item",
  person: "person",
  people: "people",
  /** What the visitor does to an item, and has then done. */
  verb: "Rate",
  done: "Rated",
  /** What a profile is, and what it is made of. */
  profile: "ratings",
  entry: "rating",
  /** What a like is in the data. */
  had: "liked",
  starters: "People disagree about these",
};

export type Words = typeof RATINGS;

export const WORDS = {
  ratings: RATINGS,
  likes: {
    ...RATINGS,
    headline: ["Like a few.", RATINGS.headline[1]],
    verb: "Like",
    done: "Liked",
    profile: "likes",
    entry: "like",
    starters: "Widely liked",
  },
  purchases: {
    headline: ["Fill a basket.", "See what goes with it."],
    promise: "finds those who chose as you do, and shows what else they bought",
    item: "product",
    person: "customer",
    people: "customers",
    verb: "Add",
    done: "Added",
    profile: "basket",
    entry: "product",
    had: "bought",
    starters: "Bestsellers",
  },
} satisfies Record<string, Words>;

/** What rows with no ratings stand for. */
export type Meaning = "purchases" | "likes";

const MEDIA = /play|listen|watch|view|click|artist|track|song|album|movie|film|video/i;

/** A guess, from what the data and its columns are called. */
export const meaningOf = (title: string, { columns: { item, count } }: Summary): Meaning =>
  MEDIA.test(`${title} ${item} ${count}`.replace(/review/gi, "")) ? "likes" : "purchases";

/** Times of 1, 2, 3 give only an order, and would show as the first seconds of 1970. */
export const hasDates = ({ times }: Summary) => times !== undefined && times[1] > Date.UTC(1971);
