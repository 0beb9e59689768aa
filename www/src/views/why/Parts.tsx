import type { Part } from "ejnr";
import { fixed, short, signed } from "../../lib/format";
import { byKind, evidence } from "../../lib/parts";
import { Bar } from "../../ui/Table";
import type { Case } from "./case";

export function Parts({ picks, explanation }: Case) {
  const { low, high } = picks.data.scale;
  const { rating, reliability } = explanation;
  return (
    <section>
      <h2>What adds up to it</h2>
      <p>
        The <strong>score</strong> sets a pick’s place in the list. It piles up the evidence that
        you will want it, so many voices beat one.
      </p>
      <Ledger name="Score" parts={explanation.scoreParts} total={explanation.score} digits={3} />
      {rating !== undefined && reliability !== undefined && (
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
            parts={explanation.ratingParts}
            total={rating}
            digits={2}
          />
        </>
      )}
    </section>
  );
}

interface LedgerProps {
  name: string;
  parts: Part[];
  total: number;
  digits: number;
}

function Ledger({ name, parts, total, digits }: LedgerProps) {
  const lines = byKind(parts);
  // The starting point’s bar would dwarf the rest.
  const moves = lines.filter(({ kind }) => kind !== "mean");
  const largest = Math.max(...moves.map(({ value }) => Math.abs(value)));
  return (
    <table class="ledger" aria-label={name}>
      <tbody>
        {lines.map(({ kind, label, value }) => (
          <tr key={kind}>
            <th scope="row">{label}</th>
            <td class="bars">
              {kind !== "mean" && <Bar share={value / largest} tone={value < 0 ? "against" : ""} />}
            </td>
            <td class="number">{kind === "mean" ? fixed(value, digits) : signed(value, digits)}</td>
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row" colSpan={2}>
            {name}
          </th>
          <td class="number">{fixed(total, digits)}</td>
        </tr>
      </tfoot>
    </table>
  );
}
