// What a page needs after a reload or Back, but that follows from ratings and so must stay out of
// the URL. It is kept in the tab's history entry.
import { signal } from "@preact/signals";

export const recall = <T>(key: string): T | undefined => history.state?.[key];

export function remember(key: string, value: unknown) {
  history.replaceState({ ...history.state, [key]: value }, "");
}

/** Like a setting, it is carried along a link, and Back brings its earlier value back. */
export function remembered<T>(key: string, fallback: T) {
  const current = signal(recall<T>(key) ?? fallback);
  addEventListener("hashchange", () => {
    current.value = recall<T>(key) ?? current.value;
    remember(key, current.value);
  });
  current.subscribe((value) => remember(key, value));
  return current;
}
