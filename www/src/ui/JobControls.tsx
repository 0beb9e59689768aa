import type { ComponentChildren } from "preact";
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

export function JobControls({ job, name, onRun, onDownload, children }: Props) {
  const state = job.state.value;
  const verb = job.busy ? "Cancel" : state === "idle" ? "Run" : "Rerun";
  return (
    <div class="job">
      <div class="controls">
        {children}
        <button
          type="button"
          class={state === "idle" ? "run primary" : "run"}
          onClick={job.busy ? () => job.stop() : onRun}
        >
          {verb}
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
      </div>
      {job.busy && <Waiting {...job.progress.value} />}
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
