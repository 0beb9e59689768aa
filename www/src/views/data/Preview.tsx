import { useSignal } from "@preact/signals";
import type { EjnrError, LoadOptions, Progress } from "ejnr";
import { useEffect, useRef, useState } from "preact/hooks";
import { type Meaning, meaningOf, WORDS } from "../../lib/words";
import type { Dataset } from "../../state/dataset";
import { copyOf, largestOf, openFiles, savedAs } from "../../state/saving";
import type { Reading } from "../../state/sources";
import { Select } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { ImportReport } from "../../ui/ImportReport";
import { Failure, Waiting } from "../../ui/Status";
import { Columns } from "./Columns";
import { Facts } from "./Facts";
import { faultOf, Refusal } from "./Refusal";
import { exportKind, headOf, type Outcome, tryOut } from "./reading";
import { Titles } from "./Titles";

interface Props {
  data: Dataset;
  files: File[];
  onClose(): void;
}

/** Takes dropped files to the importer or to a preview. Nothing is opened or saved unasked. */
export function Dropped({ data, files: picked, onClose }: Props) {
  const [isImported, setImported] = useState(false);
  const { value, error } = useAnswer(async () => {
    const files = await Promise.all(picked.map(copyOf));
    const [head, earlier] = await Promise.all([headOf(files), savedAs(files)]);
    const { options = {}, titles, meaning } = earlier ?? {};
    const kind = earlier ? undefined : await exportKind(files, head, data);
    return { files, kind, name: earlier?.title, start: { options, titles, meaning } };
  }, []);
  if (error) return <Failure error={error}>Choose files, not a folder, and try again.</Failure>;
  if (!value) return <Waiting label={`Reading ${largestOf(picked).name}`} />;

  const { files, kind, name = largestOf(files).name, start } = value;
  if (kind === "sure" || isImported) {
    return (
      <div class="preview">
        <p>This is one person’s export and no dataset, so it goes to your own ratings.</p>
        <ImportReport data={data} files={files} />
      </div>
    );
  }
  const onImport = kind ? () => setImported(true) : undefined;
  return <Preview {...{ name, files, start, onImport, onClose }} />;
}

interface PreviewProps extends Omit<Props, "data"> {
  name: string;
  start: Reading;
  /** Set where the files could also be one person's films. */
  onImport?(): void;
}

function Preview({ name, files: dropped, start, onImport, onClose }: PreviewProps) {
  const [files, setFiles] = useState(dropped);
  const [reading, setReading] = useState(start);
  const { options, titles } = reading;
  const { value: head } = useAnswer(
    () => headOf(files, options.delimiter),
    [files, options.delimiter],
  );
  const fraction = useSignal<number>();
  const { value: tried } = useAnswer<{ of: Reading; outcome?: Outcome; error?: EjnrError }>(
    (signal) => {
      const onProgress = (progress: Progress) => (fraction.value = progress.fraction);
      return tryOut(files, reading, { signal, onProgress }).then(
        (outcome) => ({ of: reading, outcome }),
        (error) => ({ of: reading, error }),
      );
    },
    [files, options, titles],
  );
  const { outcome, error } = tried ?? {};
  const isCurrent = tried?.of.options === options && tried.of.titles === titles;

  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    // At first, and when the button that settled a question has gone.
    const hasFocus = frame.current?.contains(document.activeElement);
    if (!hasFocus && (!tried || document.activeElement === document.body)) frame.current?.focus();
  }, [tried]);

  const setOptions = (options: LoadOptions) => setReading({ ...reading, options });
  const summary = outcome?.summary;
  const meaning = summary && (reading.meaning ?? meaningOf(name, summary));
  const isOfTitles = !!titles && !!error?.file?.includes(titles.file.name);
  const stray =
    error && !titles && error.file !== head?.file && files.length > 1
      ? files.find((file) => file.name === error.file)
      : undefined;
  // A to-do list or an address book is a table too.
  const isIdle = summary && summary.ratings <= Math.max(summary.users, summary.items);
  const open = async () => {
    if (outcome && (await openFiles(files, { ...outcome.reading, meaning }))) onClose();
  };

  return (
    <section class="preview" aria-label="Preview" tabIndex={-1} ref={frame}>
      <h3>How {name} is read</h3>
      {head && <Columns head={head} options={options} summary={summary} onChange={setOptions} />}
      {error && !isOfTitles && (
        <Refusal {...{ error, files, options }} hasColumns={!!head} onChange={setOptions} />
      )}
      {stray && (
        <button
          type="button"
          onClick={() => {
            setFiles(files.filter((file) => file !== stray));
            setReading({ ...reading, titles: { file: stray } });
          }}
        >
          Read {stray.name} as titles
        </button>
      )}
      {error && onImport && (
        <button type="button" onClick={onImport}>
          Import these as my own ratings
        </button>
      )}
      {summary && meaning && (
        <>
          <Facts
            summary={summary}
            words={WORDS[summary.kind === "ratings" ? "ratings" : meaning]}
          />
          {isIdle && (
            <p class="failure" role="alert">
              There is nothing to learn here: it takes people who have several items each, and some
              of the same ones. Is this the right file, with the right columns?
            </p>
          )}
          {summary.kind !== "ratings" && (
            <div class="controls">
              <Select<Meaning>
                label="The rows are"
                value={meaning}
                options={[
                  ["purchases", "Purchases"],
                  ["likes", "Plays, views or likes"],
                ]}
                onChange={(meaning) => setReading({ ...reading, meaning })}
              />
            </div>
          )}
        </>
      )}
      {(outcome || titles) && (
        <Titles
          titles={titles}
          outcome={outcome}
          onChange={(titles) => setReading({ ...reading, titles })}
        />
      )}
      {error && isOfTitles && (
        <Failure
          error={
            error.options?.includes("columns.title")
              ? "Which columns are the id and the title?"
              : faultOf(error)
          }
        >
          {error.header ? "Choose both above, or another file." : "Choose another file."}
        </Failure>
      )}
      <div class="controls decide">
        <button
          type="button"
          class={isIdle ? undefined : "primary"}
          disabled={!outcome || !isCurrent}
          onClick={open}
        >
          {isIdle ? "Open it anyway" : "Open it"}
        </button>
        <button type="button" onClick={onClose}>
          Discard
        </button>
        {(titles || Object.keys(options).some((option) => option !== "catalog")) && (
          <button type="button" class="quiet" onClick={() => setReading({ options: {} })}>
            Start over
          </button>
        )}
        {!isCurrent && <Waiting label="Reading" fraction={fraction.value} />}
      </div>
    </section>
  );
}
