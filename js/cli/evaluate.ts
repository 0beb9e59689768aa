import {
  type Candidate,
  EjnrError,
  type EvaluateOptions,
  type EvaluationResult,
  evaluate,
  type Ratings,
  type Summary,
} from "../index.js";
import { describeData, hasDates } from "./describe.js";
import {
  addPrivacyFlags,
  type PrivacyFlags,
  publishOptions,
  type ReadFlags,
  readingCommand,
  toCount,
} from "./flags.js";
import { readData } from "./input.js";
import { columns, counted, number, percent, plain, progress, report } from "./terminal.js";

interface Flags extends ReadFlags, PrivacyFlags {
  count: number;
  sample: number;
}

/** One use of a recommender, and the split that tests it. */
interface Question extends Pick<EvaluateOptions<Ratings>, "split" | "repeats"> {
  question: string;
}

interface Answer {
  question: string;
  protocol?: string;
  /** The baseline's, the full model's and the published model's, less any that was refused. */
  results: EvaluationResult[];
  /** Why some or all are missing. */
  problem?: string;
}

/** Below this many cases, a lead of a fifth can be chance. */
const FEW_CASES = 200;

const NEXT_ITEM: Question = {
  question: "The next item in each person's history",
  split: { type: "next-item" },
};
const UNTIMED: Question[] = [
  { question: "Known people: a hidden fifth of what they liked", split: { type: "hold-out" } },
  { question: "New visitors who have shown three items", split: { type: "visitors", given: 3 } },
];

function timedQuestions(summary: Summary): Question[] {
  const { times, kind, duplicates, orders } = summary;
  if (!times || times[0] === times[1]) return [];
  if (!hasDates(summary)) return [NEXT_ITEM];
  const questions: (Question | false)[] = [
    { question: "People who came back: items that were new to them", split: { type: "time" } },
    kind !== "ratings" &&
      duplicates > 0 && {
        question: "People who came back: all that they had, repeats included",
        split: { type: "time" },
        repeats: true,
      },
    orders > 0 && {
      question: "The rest of an order, from one of its items",
      split: { type: "basket", given: 1 },
    },
  ];
  return questions.filter((question) => question !== false);
}

export const evaluateCommand = readingCommand("evaluate", "orders, plays or ratings", (command) =>
  addPrivacyFlags(
    command
      .option("-n, --count <N>", "the length of each list", toCount, 10)
      .option("--sample <N>", "the most people or orders to test on", toCount, 2000),
  ),
)
  .description("test how well it works on your data")
  .action(async (files: string[], flags: Flags) => {
    const ratings = await readData(files, flags);
    const { summary } = ratings;
    const answers: Answer[] = [];
    const isAnswered = () => answers.some(({ results }) => results.length > 0);
    for (const question of timedQuestions(summary))
      answers.push(await ask(ratings, question, flags));
    const byTime = isAnswered();
    for (const question of byTime ? [] : UNTIMED) answers.push(await ask(ratings, question, flags));
    if (!isAnswered())
      throw new Error(`there is too little data to test on: ${answers.at(-1)?.problem}`);

    report(flags.json, { summary, byTime, answers }, () => [
      describeData(summary),
      byTime
        ? "Each model learned from the earlier data, and was tested on what came later."
        : "The data could not be split by time, so the test is on rows hidden at random, which is easier.",
      ...answers.map(describeAnswer),
      [
        `"With a hit" is the share of lists of ${flags.count} with an item that the person went on to have or like.`,
        '"Score" (nDCG) is 1 for a perfect list, and counts the top places most.',
        "The published model is the one to ship. Its noise is drawn anew in each run.",
      ].join("\n"),
    ]);
  });

async function ask(
  ratings: Ratings,
  { question, ...how }: Question,
  flags: Flags,
): Promise<Answer> {
  const isTimed = hasDates(ratings.summary) && !UNTIMED.some(({ split }) => split === how.split);
  const methods: Candidate[] = [
    isTimed
      ? { label: "Popular lately", method: "trending" }
      : { label: "Most popular", method: "popular" },
    { label: "Full model" },
    { label: "Published model", method: "published", ...publishOptions(flags) },
  ];
  const plan = {
    ...how,
    count: flags.count,
    sample: flags.sample,
    ...progress(`Testing: ${question}`),
  };
  let problem: string | undefined;
  // A small shop may have enough data for the full model, and too little for a private one.
  for (const tried of [methods, methods.slice(0, -1)]) {
    try {
      const { protocol, results } = await evaluate(ratings, { ...plan, methods: tried });
      return { question, protocol, results, problem };
    } catch (error) {
      if (!(error instanceof EjnrError && error.code === "no-ratings")) throw error;
      problem = error.message.split(/[:;]/)[0];
    }
  }
  return { question, results: [], problem };
}

function describeAnswer({ question, results, problem }: Answer): string {
  const [baseline] = results;
  if (!baseline) return `${question}\n  Not tested: ${plain(problem ?? "")}.`;
  const lead = (ndcg: number) => (baseline.ndcg ? `${(ndcg / baseline.ndcg).toFixed(1)}x` : "–");
  const rows = results.map(({ label, hitRate = 0, precision = 0, ndcg = 0, count }) => [
    label,
    percent(hitRate),
    (precision * count).toFixed(2),
    ndcg.toFixed(3),
    lead(ndcg),
  ]);
  const cases = Math.round(baseline.users);
  return [
    `${question} (${counted(cases, "case")})`,
    columns([["", "With a hit", "Hits a list", "Score", "Against popular"], ...rows], "lrrrr"),
    problem && `  No published model: ${plain(problem)}.`,
    cases < FEW_CASES && `  With under ${number(FEW_CASES)} cases, these figures are rough.`,
  ]
    .filter(Boolean)
    .join("\n");
}
