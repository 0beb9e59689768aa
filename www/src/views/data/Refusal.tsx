import type { EjnrError, LoadOptions } from "ejnr";
import { engine } from "../../state/engine";
import { rangeOf } from "../../state/refusals";
import { Failure } from "../../ui/Status";

interface Props {
  error: EjnrError;
  files: File[];
  options: LoadOptions;
  /** Whether there are pickers to point to. */
  hasColumns: boolean;
  onChange(options: LoadOptions): void;
}

/** What the engine found, without its advice, which is to programmers and names options. */
export const faultOf = ({ message, options }: EjnrError) =>
  options?.length ? (message.match(/^(?:"[^"]*"|[^"])*?(?=; |\. If )/)?.[0] ?? message) : message;

type Answers = Record<string, () => LoadOptions | Promise<LoadOptions>>;

function answersTo({ error, files, options }: Props): Answers {
  const [asked = ""] = error.options ?? [];
  const unrated = Number(error.value);
  const all: Record<string, Answers> = {
    header: {
      "It names the columns": () => ({ header: true }),
      "It is data": () => ({ header: false }),
    },
    dayFirst: {
      "The day comes first": () => ({ dayFirst: true }),
      "The month comes first": () => ({ dayFirst: false }),
    },
    literalIds: { "Read it as it is": () => ({ literalIds: true }) },
    missing: {
      "Leave such rows out": () => ({ missing: "skip" }),
      ...(error.value !== undefined && { "Count them as likes": () => ({ missing: "like" }) }),
    },
    unrated: {
      "Leave such rows out": () => ({ unrated, missing: "skip" }),
      "Count them as likes": () => ({ unrated }),
      "It is a rating": async () => ({ scale: await rangeOf(engine, files, options) }),
    },
  };
  return all[asked] ?? {};
}

/** Why files cannot be read as they stand, and the ways to settle it. */
export function Refusal(props: Props) {
  const { error, options, hasColumns, onChange } = props;
  const asks = (option: string) => error.options?.includes(option);
  const { user, order, item } = options.columns ?? {};
  const isUnchosen = item === undefined || [user, order].every((it) => (it ?? false) === false);
  // A header in words that the engine does not know is taken for data, and then fails as that.
  const isHeaderAtFault = error.line === 1 && error.value !== undefined;
  const isUnknown = asks("columns.user") || (asks("columns") && options.columns) || isHeaderAtFault;
  if (hasColumns && isUnchosen && isUnknown) {
    return (
      <p role="status" class="question">
        Which column holds the <strong>person</strong>, and which the <strong>item</strong>? Choose
        them above. Where nobody is named, the order will do for the person.
        {error.code === "no-ratings" &&
          " If these are only titles, add them to their dataset with its Edit button."}
      </p>
    );
  }

  const answers = Object.entries(answersTo(props));
  const advice = asks("columns.count")
    ? "Choose it above as the rating or the quantity, or choose None as the rating."
    : asks("columns.time")
      ? "Choose another column as the time, or None."
      : `${hasColumns ? "Change the columns above, or mend" : "Mend"} the file and drop it again.`;
  return (
    <div>
      <Failure error={faultOf(error)}>
        {answers.length === 0 && !asks("delimiter") && advice}
      </Failure>
      <div class="controls">
        {answers.map(([name, answer]) => (
          <button
            key={name}
            type="button"
            onClick={async () => onChange({ ...options, ...(await answer()) })}
          >
            {name}
          </button>
        ))}
        {asks("delimiter") && (
          <label class="field">
            The character between the columns
            <input
              type="text"
              size={2}
              maxLength={1}
              onInput={({ currentTarget: { value } }) =>
                onChange({ ...options, delimiter: value || undefined })
              }
            />
          </label>
        )}
      </div>
    </div>
  );
}
