import type { ComponentChildren } from "preact";
import { describe } from "../lib/format";

export function Waiting({ label, fraction }: { label: string; fraction?: number }) {
  return (
    <div class="waiting">
      <span aria-hidden="true">{label}…</span>
      <progress key={fraction === undefined} aria-label={label} value={fraction} />
    </div>
  );
}

/** What went wrong, then what to do next. */
export function Failure({ error, children }: { error: unknown; children: ComponentChildren }) {
  return (
    <p class="failure" role="alert">
      {describe(error)} {children}
    </p>
  );
}
