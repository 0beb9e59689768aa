import { count, listed } from "../../lib/format";
import { copyOf } from "../../state/saving";
import type { TitlesFile } from "../../state/sources";
import { FilePicker } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { FirstRows } from "./Columns";
import { headOf, type Outcome, seemsNamed } from "./reading";

interface Props {
  titles?: TitlesFile;
  /** Absent while the files are refused. */
  outcome?: Outcome;
  onChange(titles?: TitlesFile): void;
}

const FIELDS = { id: "Item’s id", title: "Its title", genres: "Its category" };

export function Titles({ titles, outcome, onChange }: Props) {
  const file = titles?.file;
  const { value: head } = useAnswer(async () => file && headOf([file]), [file]);
  const isChosen = titles?.id !== undefined && titles.title !== undefined;
  const pickers = (Object.keys(FIELDS) as (keyof typeof FIELDS)[]).map((field) => ({
    label: FIELDS[field],
    place: titles?.[field] ?? (isChosen ? (false as const) : undefined),
    canBeNone: field === "genres",
    onChange: (place?: number | false) =>
      titles && onChange({ ...titles, [field]: place === false ? undefined : place }),
  }));
  return (
    <fieldset class="titles" aria-label="Titles">
      <h3>Titles</h3>
      {outcome && <p>{coverage(outcome)}</p>}
      {titles && head && <FirstRows head={head} isNamed={seemsNamed(head)} pickers={pickers} />}
      <div class="controls">
        <FilePicker class="button" onFiles={async ([own]) => onChange({ file: await copyOf(own) })}>
          {file ? "Choose another file" : "Add a file of titles"}
        </FilePicker>
        {file && (
          <button type="button" class="quiet" onClick={() => onChange(undefined)}>
            Remove {file.name}
          </button>
        )}
      </div>
      <p class="note">
        A table of ids and titles, such as a product list. A published model treats it as public.
      </p>
    </fieldset>
  );
}

function coverage({ titled, summary: { items } }: Outcome) {
  if (titled.length === 0) return "No item has a title, so each goes by its id.";
  const examples = listed(titled.slice(0, 2).map((title) => `“${title}”`));
  return `${count(titled.length)} of ${count(items)} items have a title, such as ${examples}.`;
}
