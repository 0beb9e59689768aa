// A lineup is a choice of method, the model fitted by it, and the picks that the model gives.
import { asyncComputed, computed, effect, signal } from "@preact/signals";
import type { GroupRecommendation, Method, ModelOptions, Recommendation } from "ejnr";
import type { Recommender } from "ejnr/worker";
import { METHODS, SIMILARITIES, usesNeighbors } from "../lib/names";
import { audience, inShoes, members, type StandIn, standIn, strategy } from "./audience";
import { type Dataset, dataset } from "./dataset";
import { engine } from "./engine";
import { type Rated, taste, tasteOf } from "./tastes";
import { choiceSetting, numberSetting, textSetting } from "./url";

export const genre = textSetting("genre");
export const decade = textSetting("decade");
export const novelty = numberSetting("obscure", 0, { min: 0, max: 1, step: 0.1 });
export const compare = choiceSetting("compare", { no: "One list", yes: "Two lists" });

const included = computed(() => dataset.value?.films.within(genre.value, decade.value));

export interface Fitted {
  data: Dataset;
  model: Recommender;
  /** Whose ratings the model was kept from. */
  standIn?: StandIn;
}

export interface Picks extends Fitted {
  list: (Recommendation & Partial<GroupRecommendation>)[];
  /** The ratings of the one person whose picks are explained. */
  rated: Rated[];
  options: { include?: string[]; exclude: string[]; novelty: number };
  /** The names of a group's members. */
  group?: string[];
  ms: number;
}

async function recommend(fitted: Fitted): Promise<Picks> {
  const { model, data, standIn } = fitted;
  const people = audience.value === "group" ? members.value : [];
  const tastes = people.map((member) => tasteOf(member, data));
  const rated = standIn?.known ?? taste.value.rated;
  const dismissed = (people.length > 0 ? tastes : [taste.value]).flatMap((each) => each.dismissed);
  const options = {
    include: included.value,
    exclude: standIn ? [] : dismissed,
    novelty: novelty.value,
  };

  const start = performance.now();
  const list = await (people.length > 0
    ? model.recommendForGroup(
        tastes.map((each) => each.rated),
        { ...options, strategy: strategy.value },
      )
    : model.recommend(rated, options));
  const group = people.length > 0 ? people.map((member) => member.name) : undefined;
  return { ...fitted, list, rated, options, group, ms: performance.now() - start };
}

export class Lineup {
  readonly method;
  readonly similarity;
  readonly k;
  readonly fitted = signal<Fitted>();
  readonly fitProgress = signal<number>();
  readonly fitError = signal<unknown>();
  readonly #picks = asyncComputed(() => {
    const fitted = this.fitted.value;
    return fitted && fitted.data === dataset.value ? recommend(fitted) : undefined;
  });

  /** `suffix` ends the names of its settings in the URL. Nothing is fitted unless it is `wanted`. */
  constructor(suffix: string, method: Method, wanted: () => boolean) {
    this.method = choiceSetting(`method${suffix}`, METHODS, method);
    this.similarity = choiceSetting(`similarity${suffix}`, SIMILARITIES);
    this.k = numberSetting(`k${suffix}`, undefined, { min: 1, max: 2000 });
    effect(() => {
      const [data, other] = [dataset.value, standIn.value];
      if (!data || !wanted()) return;
      if (!inShoes.value) return this.#fit(data);
      if (other?.data === data) return this.#fit(data, other);
    });
  }

  get options(): ModelOptions {
    const method = this.method.value;
    if (!usesNeighbors(method)) return { method };
    return { method, similarity: this.similarity.value, k: this.k.value };
  }

  /** The latest picks of today's model. Older ones would name another dataset's items. */
  get picks() {
    const picks = this.#picks.value;
    return picks?.model === this.fitted.value?.model ? picks : undefined;
  }

  get error() {
    return this.fitError.value ?? this.#picks.error.value;
  }

  /** Starts a fit, and returns what ends it and frees its model. */
  #fit(data: Dataset, standIn?: StandIn) {
    const controller = new AbortController();
    const { signal } = controller;
    const { options } = this;
    const onProgress = ({ fraction }: { fraction?: number }) => {
      if (!signal.aborted) this.fitProgress.value = fraction;
    };
    const fit = async () => {
      const ratings = standIn ? await data.ratings.without([standIn.user]) : data.ratings;
      try {
        const model = await engine.Recommender.fit(ratings, { ...options, signal, onProgress });
        if (signal.aborted) model.dispose();
        else this.fitted.value = { data, model, standIn };
      } finally {
        if (standIn) ratings.dispose();
      }
    };
    fit().catch((error) => {
      if (!signal.aborted) this.fitError.value = error;
    });
    return () => {
      controller.abort();
      this.fitted.peek()?.model.dispose();
      this.fitted.value = this.fitError.value = this.fitProgress.value = undefined;
    };
  }
}

export const mainLineup = new Lineup("", "blend", () => true);
export const secondLineup = new Lineup("2", "user-knn", () => compare.value === "yes");

/** The pick that Why is about. It follows from ratings, so it stays out of the URL. */
export const explained = signal<{ lineup: Lineup; data: Dataset; item: string }>();
