import { clamp } from "./math";

export type Scale = [low: number, high: number];

/** Scales with the same top mean the same by each number: a 3 of 0.5–5 is a 3 of 1–5. */
export function convert(rating: number, [fromLow, fromHigh]: Scale, [low, high]: Scale) {
  const stretched = low + ((rating - fromLow) / (fromHigh - fromLow)) * (high - low);
  return clamp(fromHigh === high ? rating : stretched, low, high);
}

export const fromStars = (stars: number, scale: Scale) => convert(stars, [1, 5], scale);

/** Keeps half stars, which converting to 1–5 would clamp. */
export const toStars = (rating: number, scale: Scale) =>
  scale[1] === 5 ? rating : convert(rating, scale, [1, 5]);
