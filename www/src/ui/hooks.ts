import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

interface Answer<T> {
  value?: T;
  error?: unknown;
}

/** The latest answer to a question that depends on props. The one before stays until it comes. */
export function useAnswer<T>(ask: (signal: AbortSignal) => Promise<T>, inputs: unknown[]) {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    const controller = new AbortController();
    const settle = (next: Answer<T>) => controller.signal.aborted || setAnswer(next);
    ask(controller.signal).then(
      (value) => settle({ value }),
      (error) => settle({ error }),
    );
    return () => controller.abort();
  }, inputs);
  return answer;
}

/**
 * When the focused row leaves a list, gives the focus to the row that takes its place: to the row
 * itself and none of its buttons, so that a second Enter presses nothing.
 */
export function useSteadyFocus<List extends HTMLElement>() {
  const list = useRef<List>(null);
  const rows = () => [...(list.current?.children ?? [])] as HTMLElement[];
  const place = rows().findIndex((row) => row.contains(document.activeElement));
  useLayoutEffect(() => {
    if (place < 0 || list.current?.contains(document.activeElement)) return;
    const row = rows()[place] ?? rows().at(-1);
    row?.setAttribute("tabindex", "-1");
    row?.focus({ preventScroll: true });
  });
  return list;
}
