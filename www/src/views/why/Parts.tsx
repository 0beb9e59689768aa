import { fixed, short } from "../../lib/format";
import { evidence } from "../../lib/parts";
import { meaningOfLine } from "../../state/plain-words";
import { Ledger } from "../../ui/Ledger";
import type { Case } from "./case";

export function Parts({ picks: { data }, explanation }: Case) {
  const { low, high } = data.scale;
  const { item, rating, reliability } = explanation;
  return (
    <section>
      <h2>What adds up to it</h2>
      <p>
        The <strong>score</strong> sets a pick’s place in the list. It piles up the evidence that
        you will want it, so many voices beat one.
      </p>
      <Ledger
        name="Score"
        words={data.words}
        noteOn={(line) => meaningOfLine(line, item, data)}
        parts={explanation.scoreParts}
        total={explanation.score}
        digits={3}
      />
      {data.hasStars && rating !== undefined && reliability !== undefined && (
        <>
          <p>
            The <strong>predicted rating</strong> is a second sum, on the data’s scale of{" "}
            {short(low)} to {short(high)}. Most methods start it from everyone’s average and nudge
            it up or down. Its reliability is {fixed(reliability, 2)}, or “{evidence(reliability)}
            ”. That is no probability: it only ranks this method’s predictions, whose misses tend to
            shrink as it rises from 0 toward 1.
          </p>
          <Ledger
            name="Predicted rating"
            words={data.words}
            parts={explanation.ratingParts}
            total={rating}
            digits={2}
          />
        </>
      )}
    </section>
  );
}
