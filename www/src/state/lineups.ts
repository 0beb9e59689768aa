// A lineup is a choice of method, the model fitted by it, and the picks that the model gives.
import { asyncComputed, computed, effect, signal } from "@preact/signals";
import type { GroupRecommendation, Method, ModelOptions, Recommendation } from "ejnr";
import type { Recommender } from "ejnr/worker";
import { METHODS, SIMILARITIES, usesNeighbors } from "../lib/names";
import {
  audience,
  inShoes,
  members,
  type StandIn,
  standIn,
  standInError,
  strategy,
} from "./audience";
import { type Dataset, dataset } from "./dataset";
import { engine } from "./engine";
import { remembered } from "./history";
import { isMatched } from "./matching";
import { profile } from "./profiles";
import { type Rated, tasteOf } from "./tastes";
import { choiceSetting, numberSetting, textSetting } from "./url";

export const genre = textSetting("genre");
export const decade = textSetting("decade");
export const novelty = numberSetting("obscure", 0, { min: 0, max: 1, step: 0.1 });
export const compare = choiceSetting("compare", { no: "One list", yes: "Two lists" });

export const included = computed(() => dataset.value?.films.within(genre.value, decade.value));

export interface Fitted {
  data: Dataset;
  model: Recommender;
  /** Whose ratings the model was kept from. */
  standIn?: StandIn;
}

/** Someone whom the picks are for. */
export interface Person {
  id: string;
  name: string;
  rated: Rated[];
  /** Their ratings in the stars that they gave, where they gave stars. */
  stars: Map<string, number>;
}

export interface Picks extends Fitted {
  list: (Recommendation & Partial<GroupRecommendation>)[];
  people: Person[];
  /** Set for a group, which may be a group of one. */
  strategy?: typeof strategy.value;
  options: { include?: string[]; exclude: string[]; novelty: number };
  ms: number;
}

const LENGTH = 10;

/** How many of a group's best items "Nobody hates it" chooses among. */
export const SHORTLIST = 50;

function peopleFor({ data, standIn }: Fitted) {
  if (standIn) {
    const { user, known } = standIn;
    const seen = known.map(({ item }) => data.films.firstListing(item));
    return [{ id: user, name: `user ${user}`, rated: known, stars: new Map(), dismissed: seen }];
  }
  const owners = audience.value === "group" ? members.value : [profile.value];
  return owners.map((owner) => ({ ...owner, ...tasteOf(owner, data) }));
}

async function listFor({ data, model, people, options, strategy }: Omit<Picks, "list" | "ms">) {
  const profiles = people.map(({ rated }) => rated);
  if (!strategy) return model.recommend(profiles[0], options);
  if (strategy === "average") return model.recommendForGroup(profiles, options);
  if (!data.hasStars) return model.recommendForGroup(profiles, { ...options, strategy });
  // A score says how likely someone is to want a film. Whether they would hate it is in the rating,
  // which by itself would favor films that hardly anyone has seen.
  const shortlist = await model.recommendForGroup(profiles, {
    ...options,
    strategy,
    count: SHORTLIST,
  });
  return shortlist.sort((a, b) => (b.rating ?? 0) - (a.rating ?? 0)).slice(0, LENGTH);
}

async function recommend(fitted: Fitted): Promise<Picks> {
  const people = peopleFor(fitted);
  const exclude = [
    ...people.flatMap((each) => each.dismissed),
    ...fitted.data.films.secondListings,
  ];
  const question = {
    ...fitted,
    people,
    strategy: audience.value === "group" ? strategy.value : undefined,
    options: { include: included.value, exclude, novelty: novelty.value },
  };
  const start = performance.now();
  return { ...question, list: await listFor(question), ms: performance.now() - start };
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
    return fitted && fitted.data === dataset.value && isMatched.value
      ? recommend(fitted)
      : undefined;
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
    return standInError.value ?? this.fitError.value ?? this.#picks.error.value;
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

/** The shortest name that tells a lineup from the other one. */
export function nameOf(lineup: Lineup) {
  const [own, other] = (
    lineup === mainLineup ? [mainLineup, secondLineup] : [secondLineup, mainLineup]
  ).map((each) => each.options);
  const name = METHODS[lineup.method.value];
  if (own.method !== other.method) return name;
  if (own.similarity !== other.similarity)
    return `${name}, ${SIMILARITIES[lineup.similarity.value]}`;
  return `${name}, ${lineup === mainLineup ? "first" : "second"} list`;
}

interface Explained {
  data: string;
  item: string;
  inSecondList: boolean;
  /** In a group, the member from whose side it is seen. */
  member?: string;
}

/** The pick that Why is about. It follows from ratings, so it stays out of the URL. */
export const explained = remembered<Explained | null>("explained", null);
