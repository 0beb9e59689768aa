// The view, a place in it and every setting live in the URL's fragment: "#/paper/table-2?seed=5".
// The reader's own ratings never do.
import { computed, signal } from "@preact/signals";
import { clamp } from "../lib/math";

export const VIEWS = {
  "for-you": "For you",
  why: "Why",
  replay: "Replay",
  race: "Race",
  paper: "Paper",
  data: "Data",
  publish: "Publish",
};
export type View = keyof typeof VIEWS;

const fragment = signal(location.hash);
addEventListener("hashchange", () => {
  fragment.value = location.hash;
});

const path = computed(() => fragment.value.slice(2).split("?")[0].split("/"));
const query = computed(() => fragment.value.split("?")[1] ?? "");
const href = (name: View, place: string, settings: string) =>
  `#/${name}${place && `/${place}`}${settings && `?${settings}`}`;

export const view = computed(() => {
  const [name] = path.value;
  return (Object.hasOwn(VIEWS, name) ? name : "for-you") as View;
});

/** What the address points at within the view, such as a figure. */
export const place = computed(() => path.value[1] ?? "");

/** A link to a view, or to a place in it, with today's settings. */
export const hrefOf = (name: View, place = "") => href(name, place, query.value);

export interface Setting<T> {
  value: T;
}

function setting<T>(key: string, fallback: T, parse: (text: string) => T | undefined): Setting<T> {
  const current = computed(() => {
    const text = new URLSearchParams(query.value).get(key);
    return (text === null ? undefined : parse(text)) ?? fallback;
  });
  return {
    get value() {
      return current.value;
    },
    set value(next) {
      const settings = new URLSearchParams(query.peek());
      if (next === fallback) settings.delete(key);
      else settings.set(key, String(next));
      history.replaceState(history.state, "", href(view.peek(), place.peek(), settings.toString()));
      fragment.value = location.hash;
    },
  };
}

export const textSetting = (key: string) => setting(key, "", (text) => text);

export interface Choice<T extends string> extends Setting<T> {
  /** Each value's name. */
  options: Record<T, string>;
}

/** The default is the first option, unless another is given. */
export function choiceSetting<T extends string>(
  key: string,
  options: Record<T, string>,
  fallback = Object.keys(options)[0] as NoInfer<T>,
): Choice<T> {
  const parse = (text: string) => (Object.hasOwn(options, text) ? (text as T) : undefined);
  return Object.assign(setting(key, fallback, parse), { options });
}

export interface Range {
  min: number;
  max: number;
  step?: number;
}

export function numberSetting<Fallback extends number | undefined>(
  key: string,
  fallback: Fallback,
  range: Range,
) {
  const parse = (text: string) => {
    const number = range.step ? Number.parseFloat(text) : Number.parseInt(text, 10);
    return Number.isNaN(number) ? undefined : clamp(number, range.min, range.max);
  };
  return Object.assign(setting<number | Fallback>(key, fallback, parse), { range, fallback });
}
