import { useEffect } from "preact/hooks";
import { lastAction, problem } from "../state/notices";
import { view } from "../state/url";

function undo() {
  const action = lastAction.value;
  action?.undo?.();
  if (action?.undo) lastAction.value = { text: "Undone." };
}

addEventListener("keydown", (event) => {
  const typing = event.target instanceof HTMLInputElement;
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !typing) undo();
});

const close = (notice: { value: unknown }) => () => {
  notice.value = undefined;
};

export function Notices() {
  // An undo belongs to the view in which the thing was done.
  useEffect(() => close(lastAction), [view.value]);
  return (
    <aside class="notices" aria-label="Notices">
      <div role="alert">
        {problem.value && (
          <div class="notice problem">
            <p>{problem.value}</p>
            <button type="button" class="quiet" onClick={close(problem)}>
              Close
            </button>
          </div>
        )}
      </div>
      <div role="status">
        {lastAction.value && (
          <div class="notice">
            <p>{lastAction.value.text}</p>
            {lastAction.value.undo && (
              <button type="button" class="quiet" aria-keyshortcuts="Control+Z" onClick={undo}>
                Undo
              </button>
            )}
            <button type="button" class="quiet" aria-label="Close" onClick={close(lastAction)}>
              ×
            </button>
          </div>
        )}
      </div>
    </aside>
  );
}
