// People rate in stars, whatever the scale of the data.
import { clamp } from "./math";

export interface Scale {
  low: number;
  high: number;
  likeAbove: number;
}

/** Three stars or fewer are never a like, even where a single purchase is one. */
export function fromStars(stars: number, { low, high, likeAbove }: Scale) {
  const rating = high === 5 ? stars : low + ((stars - 1) / 4) * (high - low);
  return clamp(rating, low, stars > 3 ? high : likeAbove);
}

export const toStars = (rating: number, { low, high }: Scale) =>
  high === 5 ? rating : 1 + (4 * (rating - low)) / (high - low);
