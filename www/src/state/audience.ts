// Whom the picks are for: one profile, several together, or a user from the data.
import { asyncComputed, computed } from "@preact/signals";
import { median } from "../lib/math";
import { type Dataset, dataset } from "./dataset";
import { remembered } from "./history";
import { profiles } from "./profiles";
import type { Rated } from "./tastes";
import { choiceSetting, textSetting } from "./url";

export const audience = choiceSetting("for", {
  me: "For me",
  group: "Together",
  user: "In someone’s shoes",
});

export const inShoes = computed(() => audience.value === "user");

export const strategy = choiceSetting("strategy", {
  average: "Best on average",
  "least-misery": "Nobody hates it",
});

export const leftOut = remembered<string[]>("leftOut", []);

/** Never nobody, even once the only one who was ticked has been erased. */
export const members = computed(() => {
  const ticked = profiles.value.filter(({ id }) => !leftOut.value.includes(id));
  return ticked.length > 0 ? ticked : profiles.value;
});

export const userSetting = textSetting("user");

export interface StandIn {
  data: Dataset;
  user: string;
  /** What the recommender is told. */
  known: Rated[];
  /** Every fifth rating, which it has to guess. */
  heldOut: Rated[];
}

async function typicalUser(data: Dataset) {
  const users = await data.ratings.users();
  const middle = median(users.map((user) => user.ratings));
  return users.filter((user) => user.ratings >= middle).sort((a, b) => a.ratings - b.ratings)[0].id;
}

const found = asyncComputed(() => {
  const [data, asked] = [dataset.value, userSetting.value];
  if (!data || !inShoes.value) return undefined;
  return (async (): Promise<StandIn> => {
    const user = asked || (await typicalUser(data));
    const rated = await data.ratings.ratingsOf(user);
    const known = rated.filter((_, i) => i % 5 !== 4);
    return { data, user, known, heldOut: rated.filter((_, i) => i % 5 === 4) };
  })();
});

/** Why the user who was asked for cannot be shown. */
export const standInError = found.error;

/** After a failure, `found` still holds the user before. */
export const standIn = computed(() => (found.failed.value ? undefined : found.value));
