import {
  type Candidate,
  EjnrError,
  type EvaluationResult,
  evaluate,
  type Ratings,
} from "../index.js";
import { describeData } from "./describe.js";
import { inFlags } from "./failure.js";
import {
  addPrivacyFlags,
  type PrivacyFlags,
  publishOptions,
  type ReadFlags,
  readingCommand,
  toCount,
} from "./flags.js";
import { readData } from "./input.js";
import { type Question, timedQuestions, untimedQuestions } from "./questions.js";
import { columns, counted, number, percent, progress, report } from "./terminal.js";

interface Flags extends ReadFlags, PrivacyFlags {
  count: number;
  sample: number;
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
/** A smaller lead shows as 1.0x, and is not called one. */
const CLEAR_LEAD = 1.05;

export const evaluateCommand = readingCommand("evaluate", "orders, plays or ratings", (command) =>
  addPrivacyFlags(
    command
      .option("-n, --count <N>", "the length of each list", toCount, 10)
      .option("--sample <N>", "the most people to test on", toCount, 2000),
  ),
)
  .description("test how well it works on your data")
  .action(async (files: string[], flags: Flags) => {
    const ratings = await readData(files, flags);
    const { summary } = ratings;
    const timed = await askAll(ratings, timedQuestions(summary), flags);
    const byTime = timed.some(isAnswered);
    const answers = byTime ? timed : await askAll(ratings, untimedQuestions(summary), flags);
    if (!answers.some(isAnswered)) {
      throw new Error(`there is too little data to test on: ${answers[0].problem}`);
    }

    report(flags.json, { summary, byTime, answers }, () => [
      describeData(summary),
      byTime
        ? "Each model learned from the earlier data, and was tested on what came later."
        : "The data could not be split by time, so rows were hidden at random: an easier test.",
      ...answers.map(describeAnswer),
      [
        `A hit is a pick, in a list of ${flags.count}, that the person went on to have or to like.`,
        "The score (nDCG) is 1 for a perfect list, and counts the top places most.",
      ].join("\n"),
      verdict(answers.filter(isAnswered), summary.catalog > 0),
    ]);
  });

const isAnswered = ({ results }: Answer) => results.length > 0;

async function askAll(ratings: Ratings, questions: Question[], flags: Flags): Promise<Answer[]> {
  const answers = [];
  for (const [at, question] of questions.entries()) {
    answers.push(await ask(ratings, question, flags, `Test ${at + 1} of ${questions.length}`));
  }
  return answers;
}

async function ask(ratings: Ratings, asked: Question, flags: Flags, step: string): Promise<Answer> {
  const { question, baseline, ...how } = asked;
  const methods: Candidate[] = [
    baseline,
    { label: "Full model" },
    { label: "Published model", method: "published", ...publishOptions(flags) },
  ];
  const plan = { ...how, count: flags.count, sample: flags.sample, ...progress(step) };
  let problem: string | undefined;
  // A small shop may have enough data for the full model, and too little for a private one.
  for (const tried of [methods, methods.slice(0, -1)]) {
    try {
      const { protocol, results } = await evaluate(ratings, { ...plan, methods: tried });
      return { question, protocol, results, problem };
    } catch (error) {
      if (!(error instanceof EjnrError && error.code === "no-ratings")) throw error;
      // What follows the fault is advice on splits, which this command chooses by itself.
      [problem] = inFlags(error.message).split(/[:.] /);
    }
  }
  return { question, results: [], problem };
}

function describeAnswer({ question, results, problem }: Answer): string {
  const [baseline] = results;
  if (!baseline) return `${question}\n  Not tested: ${problem}.`;
  const rows = results.map(({ label, hitRate = 0, precision = 0, ndcg = 0 }) => [
    label,
    percent(hitRate),
    percent(precision),
    ndcg.toFixed(3),
    baseline.ndcg ? `${(ndcg / baseline.ndcg).toFixed(1)}x` : "–",
  ]);
  const headings = ["", "Lists with a hit", "Picks that hit", "Score", "Against popular"];
  return [
    `${question} (${counted(baseline.users, "case")})`,
    columns([headings, ...rows], "lrrrr"),
    problem && `  No published model: ${problem}.`,
    baseline.users < FEW_CASES &&
      `  With under ${number(FEW_CASES)} cases, these figures are rough.`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Whether the model that can be shipped is worth shipping. */
function verdict(answers: Answer[], hasCatalog: boolean): string {
  const won = answers.filter(
    ({ results: [baseline, , published] }) =>
      (published?.ndcg ?? 0) > CLEAR_LEAD * (baseline.ndcg ?? 0),
  );
  const tests = `${won.length} of ${counted(answers.length, "test")}`;
  const remedy = hasCatalog ? "more people's data" : "a --catalog, or more people's data,";
  return [
    `The published model, which is the one to ship, beat popularity in ${tests}.`,
    won.length < answers.length && `With ${remedy} it may do better.`,
  ]
    .filter(Boolean)
    .join("\n");
}
