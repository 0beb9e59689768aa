import type { Candidate, EvaluationResult, Summary } from "ejnr";
import { count, fixed, percent } from "../../lib/format";
import { hasDates } from "../../lib/words";
import type { Dataset } from "../../state/dataset";
import { engine } from "../../state/engine";
import { Failure, Waiting } from "../../ui/Status";
import { Measured, Table } from "../../ui/Table";
import { nameOf, useWork } from "./work";

const SAMPLE = 1000;
/** Below this many cases, a lead of a fifth can be chance. */
const FEW_CASES = 200;

/** A published model meets strangers: with something in their basket, or with a few likes. */
function testFor(summary: Summary) {
  const hasBaskets = summary.orders > 0 && summary.ratings > 1.5 * summary.orders;
  if (!hasBaskets) {
    return {
      split: { type: "visitors", given: 3 },
      baseline: { method: "popular", label: "Most popular" },
      words:
        "people whom the models never saw. Each showed three items, and the rest were to be found",
    } as const;
  }
  return {
    split: { type: "basket", given: 1 },
    baseline: { method: "trending", label: hasDates(summary) ? "Popular now" : "Most popular" },
    words: "orders that the models never saw. Each showed one item, and the rest were to be found",
  } as const;
}

export function Quality({ data, epsilon }: { data: Dataset; epsilon: number }) {
  const { split, baseline, words } = testFor(data.ratings.summary);
  const measure = (methods: Candidate[]) => async (signal: AbortSignal) =>
    (await engine.evaluate(data.ratings, { methods, split, sample: SAMPLE, signal })).results;
  const others = useWork(data, "test others", measure([baseline, {}]));
  const own = useWork(data, `test ${epsilon}`, measure([{ method: "published", epsilon }]));
  if (others.error) {
    const fault = others.error.code === "no-ratings" ? "Too little data to test on" : others.error;
    return <Failure error={fault}>So what privacy costs here is unknown.</Failure>;
  }

  const [[popular, full] = [], [published] = []] = [others.value, own.value];
  const rows = [
    { name: baseline.label, result: popular, tone: "rival" },
    { name: nameOf(epsilon), result: published, tone: "" },
    { name: "Full model, which holds everyone’s rows", result: full, tone: "rival" },
  ];
  const best = Math.max(...rows.map(({ result }) => result?.ndcg ?? 0));
  return (
    <>
      <Table
        label="Quality on held-out data"
        rows={rows}
        columns={[
          { name: "Picks by", cell: ({ name, tone }) => (tone ? name : <strong>{name}</strong>) },
          {
            name: "Lists with a hit",
            class: "number",
            cell: ({ result }) => (result?.hitRate === undefined ? "–" : percent(result.hitRate)),
          },
          {
            name: "Score (nDCG@10)",
            cell: ({ result, tone }) => (
              <Measured share={(result?.ndcg ?? 0) / best} tone={tone}>
                {result?.ndcg === undefined ? "–" : fixed(result.ndcg, 3)}
              </Measured>
            ),
          },
        ]}
      />
      <div class="verdict" role="status">
        {own.error ? (
          <p class="caption">At this epsilon, the data that is left for learning gives no file.</p>
        ) : popular && full && published ? (
          <p class="caption">
            {verdict(popular, published, full)} Tested on {count(full.users)} {words}.{" "}
            {full.users < FEW_CASES && "On so few, small differences are chance. "}
            {epsilon !== Infinity && "The test draws noise of its own."}
          </p>
        ) : (
          <Waiting label="Testing on held-out data" />
        )}
      </div>
    </>
  );
}

function verdict(...results: EvaluationResult[]) {
  const [popular, published, full] = results.map(({ ndcg = 0 }) => ndcg);
  if (published <= popular)
    return "Here the file scores no better than a list of what is popular. It needs more data, or less noise.";
  if (published >= full) return "Here the file scores as well as the full model.";
  return `The file keeps ${percent((published - popular) / (full - popular))} of the full model’s lead over what is popular.`;
}
