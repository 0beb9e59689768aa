import { useSignal } from "@preact/signals";
import { isFull } from "../state/database";
import { closeNotice, notice, problem, redo, redoable, undo, undoable } from "../state/notices";
import { storageError } from "../state/storage";

addEventListener("keydown", (event) => {
  const typing = (event.target as Element).matches("[type=text], [type=search], [type=number]");
  if (event.key.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey) || typing) return;
  if (event.shiftKey) redo();
  else undo();
});

const FULL =
  "This device’s storage is full, so your latest changes will be gone when you close the tab. Remove a dataset under Data, or export your profile there.";
const BLOCKED =
  "This browser is blocking storage, so your ratings and files will be gone when you close the tab. Allow site data, or export your profile under Data.";

function Problem({ text, onClose }: { text: string; onClose(): void }) {
  return (
    <div class="notice problem">
      <p>{text}</p>
      <button type="button" class="quiet" onClick={onClose}>
        Close
      </button>
    </div>
  );
}

function StorageProblem({ error }: { error: unknown }) {
  const closed = useSignal(false);
  if (closed.value) return null;
  return <Problem text={isFull(error) ? FULL : BLOCKED} onClose={() => (closed.value = true)} />;
}

export function Notices() {
  return (
    <aside class="notices" aria-label="Notices">
      <div role="alert">
        {storageError.value !== undefined && <StorageProblem error={storageError.value} />}
        {problem.value && (
          <Problem text={problem.value} onClose={() => (problem.value = undefined)} />
        )}
      </div>
      <div role="status">
        {notice.value && (
          <div class="notice">
            <p>{notice.value}</p>
            {redoable.value && (
              <button
                type="button"
                class="quiet"
                aria-keyshortcuts="Control+Shift+Z"
                onClick={redo}
              >
                Redo
              </button>
            )}
            {undoable.value && (
              <button
                type="button"
                class="quiet"
                title={`Undo: ${undoable.value.text}`}
                aria-keyshortcuts="Control+Z"
                onClick={({ detail }) => detail < 2 && undo()}
              >
                Undo
              </button>
            )}
            <button type="button" class="quiet" aria-label="Close" onClick={closeNotice}>
              ×
            </button>
          </div>
        )}
      </div>
    </aside>
  );
}
