// People rate in stars, whatever the scale of the data. The engine says what each half star is
// worth, and both directions are read off that one table.

export const HALF_STARS = [0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5];

export interface Scale {
  low: number;
  high: number;
  likeAbove: number;
  /** The rating for each of `HALF_STARS`. Neighbors may be equal. */
  ofHalfStars: number[];
}

function interpolate(x: number, xs: number[], ys: number[]) {
  const below = xs.findLastIndex((known) => known <= x);
  if (below < 0 || below === xs.length - 1) return ys[Math.max(below, 0)];
  const share = (x - xs[below]) / (xs[below + 1] - xs[below]);
  return ys[below] + share * (ys[below + 1] - ys[below]);
}

export const fromStars = (stars: number, { ofHalfStars }: Scale) =>
  interpolate(stars, HALF_STARS, ofHalfStars);

export const toStars = (rating: number, { ofHalfStars }: Scale) =>
  interpolate(rating, ofHalfStars, HALF_STARS);
