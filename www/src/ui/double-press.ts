// A press often removes its own row, and another slides into the place, or a notice covers it.
// The second half of a double tap was not meant for that one.

/** What most systems allow for a double click. */
const DOUBLE_MS = 500;
/** How far a finger strays between two taps. */
const REACH_PX = 24;

interface Press {
  control: Element;
  event: MouseEvent;
}

function isEcho(event: MouseEvent, first: Press) {
  const soon = event.detail > 1 || event.timeStamp - first.event.timeStamp < DOUBLE_MS;
  const near = Math.hypot(event.x - first.event.x, event.y - first.event.y) < REACH_PX;
  const inPlace = first.control.contains(document.elementFromPoint(first.event.x, first.event.y));
  return soon && near && !inPlace;
}

export function ignoreDoublePresses() {
  let first: Press | undefined;
  const onClick = (event: PointerEvent) => {
    // A key's click has no place. `useSteadyFocus` keeps a second Enter harmless.
    // On a link, Firefox counts it as one click, and only its lack of a pointer tells.
    if (event.detail === 0 || event.pointerType === "") return;
    if (first && isEcho(event, first)) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    const control = (event.target as Element).closest("button, a, summary");
    first = control ? { control, event } : undefined;
  };
  addEventListener("click", onClick, { capture: true });
}
