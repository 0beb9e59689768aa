import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Job } from "../state/job";
import { Failure, Waiting } from "./Status";

interface Props {
  job: Job<unknown>;
  /** What it is called, as in "Run Table 2". */
  name: string;
  onRun(): void;
  onDownload(): void;
  /** Its settings. */
  children?: ComponentChildren;
}

/**
 * Cancel is a button of its own. Leaving a field can start the job between the press on Run and its
 * release, and so can the first half of a double click.
 */
export function JobControls({ job, name, onRun, onDownload, children }: Props) {
  const state = job.state.value;
  const [run, cancel] = [useRef<HTMLButtonElement>(null), useRef<HTMLButtonElement>(null)];
  const losesFocus = !job.busy && cancel.current?.matches(":focus");
  useLayoutEffect(() => {
    if (losesFocus) run.current?.focus({ preventScroll: true });
  });
  return (
    <div class="job">
      <div class="controls">
        {children}
        <button
          type="button"
          class={state === "idle" ? "run primary" : "run"}
          ref={run}
          onClick={onRun}
        >
          {state === "idle" ? "Run" : "Rerun"}
          <span class="unseen"> {name}</span>
        </button>
        {job.rows.value.length > 0 && (
          <button
            type="button"
            class="quiet"
            aria-label={`Download CSV of ${name}`}
            onClick={onDownload}
          >
            Download CSV
          </button>
        )}
        {job.busy && (
          <div class="progress">
            <Waiting {...job.progress.value} />
            <button type="button" class="quiet" ref={cancel} onClick={() => job.stop()}>
              Cancel<span class="unseen"> {name}</span>
            </button>
          </div>
        )}
      </div>
      {job.error.value ? (
        <Failure error={job.error.value}>Try other settings or another dataset.</Failure>
      ) : (
        <p class={state === "stopped" ? "note" : "unseen"} role="status">
          {state === "stopped" && "Cancelled. Run it again to see the rest."}
          {state === "done" && `Finished ${name}.`}
        </p>
      )}
    </div>
  );
}
