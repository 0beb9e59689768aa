// What `ejnr evaluate` asks of some data: each use of a recommender that the data can test.
import type { Candidate, EvaluateOptions, Ratings, Summary } from "../index.js";
import { hasDates } from "./describe.js";

export interface Question extends Pick<EvaluateOptions<Ratings>, "split" | "repeats"> {
  question: string;
  /** What a shop could do with no recommender. */
  baseline: Candidate;
}

const POPULAR: Candidate = { label: "Most popular", method: "popular" };
const TRENDING: Candidate = { label: "Popular lately", method: "trending" };

const NEXT_ITEM = {
  question: "The last item in each person's history",
  split: { type: "next-item" },
} as const;
const BASKET = {
  question: "The rest of an order, from one of its items",
  split: { type: "basket", given: 1 },
} as const;

/** The questions that are answered by learning from the past and testing on what came later. */
export function timedQuestions(summary: Summary): Question[] {
  const { times, kind, duplicates, orders } = summary;
  if (!times || times[0] === times[1]) return [];
  if (!hasDates(summary)) return [{ ...NEXT_ITEM, baseline: POPULAR }];
  const questions: Omit<Question, "baseline">[] = [
    { question: "People who came back: items that were new to them", split: { type: "time" } },
  ];
  if (kind !== "ratings" && duplicates > 0) {
    const question = "People who came back: all that they had, repeats included";
    questions.push({ question, split: { type: "time" }, repeats: true });
  }
  questions.push(orders > 0 ? BASKET : NEXT_ITEM);
  return questions.map((question) => ({ ...question, baseline: TRENDING }));
}

/** The questions that are answered by hiding rows at random. */
export function untimedQuestions({ orders }: Summary): Question[] {
  const questions: Omit<Question, "baseline">[] = [
    { question: "Known people: a hidden fifth of what they liked", split: { type: "hold-out" } },
    { question: "New visitors who have shown three items", split: { type: "visitors", given: 3 } },
  ];
  if (orders > 0) questions.push(BASKET);
  return questions.map((question) => ({ ...question, baseline: POPULAR }));
}
