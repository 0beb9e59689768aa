// A browser restores the scroll position before a view has its content, when the page is still too
// short for it. So each history entry keeps its own.
import { recall, remember } from "../state/history";
import { view } from "../state/url";

/** Safari limits how often an entry may be written, so that waits for a pause. */
const PAUSE_MS = 150;

export function keepScrollPositions() {
  history.scrollRestoration = "manual";
  /** Where to go as the page grows, until it is reached or the reader takes over. */
  let wanted = recall<number>("scroll");
  let shown = view.peek();
  let timer: number | undefined;

  const save = () => remember("scroll", wanted ?? scrollY);
  const restore = () => {
    if (wanted === undefined) return;
    scrollTo(0, wanted);
    if (Math.abs(scrollY - wanted) < 1) wanted = undefined;
  };
  new ResizeObserver(restore).observe(document.body);
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, () => (wanted = undefined), { passive: true });
  }

  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  });
  addEventListener("click", ({ target }) => (target as Element).closest("a") && save());
  addEventListener("hashchange", () => {
    clearTimeout(timer);
    const isNewView = shown !== view.peek();
    shown = view.peek();
    // By the next frame, the new view has replaced the old one.
    requestAnimationFrame(() => {
      wanted = recall<number>("scroll") ?? (isNewView ? 0 : undefined);
      restore();
    });
  });
}
