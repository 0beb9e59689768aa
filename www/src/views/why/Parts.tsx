import type { Part } from "ejnr";
import { count, fixed, percent, plural, short, signed } from "../../lib/format";
import { sum } from "../../lib/math";
import { Bar } from "../../ui/Table";
import type { Case } from "./Why";

const NAMES: Record<Part["kind"], (parts: number) => string> = {
  mean: () => "Starting point",
  "user-bias": () => "How generously you rate",
  "item-bias": () => "How it is rated in general",
  popularity: () => "Its popularity",
  neighbor: (parts) => `${plural(parts, "person", "people")} with similar taste`,
  item: (parts) => `${count(parts)} of your own ratings`,
  factors: () => "Learned taste factors",
  novelty: () => "Your wish for the obscure",
  clipping: () => "Kept within the scale",
};

export function Parts({ picks, explanation }: Case) {
  const { low, high } = picks.data.scale;
  return (
    <section>
      <h2>What adds up to it</h2>
      <p>
        The <strong>score</strong> sets a pick’s place in the list. It piles up the evidence that
        you will want it, so many voices beat one.
      </p>
      <Ledger name="Score" parts={explanation.scoreParts} total={explanation.score} digits={3} />
      <p>
        The <strong>predicted rating</strong> is a second sum, on the data’s scale of {short(low)}{" "}
        to {short(high)}. Most methods start it from everyone’s average and nudge it up or down. The
        evidence makes this one {percent(explanation.reliability)} reliable: the higher that figure,
        the smaller the misses tend to be.
      </p>
      <Ledger
        name="Predicted rating"
        parts={explanation.ratingParts}
        total={explanation.rating}
        digits={2}
      />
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
  const lines = Object.entries(NAMES).flatMap(([kind, label]) => {
    const values = parts.filter((part) => part.kind === kind).map((part) => part.value);
    return values.length > 0 ? { kind, label: label(values.length), value: sum(values) } : [];
  });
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
