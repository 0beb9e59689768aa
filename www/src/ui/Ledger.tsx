import type { Part } from "ejnr";
import { fixed, signed } from "../lib/format";
import { byKind, type Line } from "../lib/parts";
import type { Words } from "../lib/words";
import { Bar } from "./Table";

interface Props {
  name: string;
  words: Words;
  /** Whose profile it is, if not "your". */
  whose?: string;
  parts: Part[];
  total: number;
  digits: number;
  /** A line to go under a term's name. */
  noteOn?(line: Line): string | undefined;
}

/** A sum, with a row for each kind of term. */
export function Ledger({ name, words, whose, parts, total, digits, noteOn }: Props) {
  const lines = byKind(parts, words, whose);
  // The starting point’s bar would dwarf the rest.
  const moves = lines.filter(({ kind }) => kind !== "mean");
  const largest = Math.max(...moves.map(({ value }) => Math.abs(value)));
  return (
    <table class="ledger" aria-label={name}>
      <tbody>
        {lines.map((line) => {
          const { kind, label, value } = line;
          return (
            <tr key={kind}>
              <th scope="row">
                {label} <p class="note">{noteOn?.(line)}</p>
              </th>
              <td class="bars">
                {kind !== "mean" && (
                  <Bar share={value / largest} tone={value < 0 ? "against" : ""} />
                )}
              </td>
              <td class="number">{(kind === "mean" ? fixed : signed)(value, digits)}</td>
            </tr>
          );
        })}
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
