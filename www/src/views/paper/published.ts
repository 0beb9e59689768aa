// Copied from Zhu, Hurtado, Bobadilla and Ortega (2018). Shown only under the word "published".

export const TABLE_2 = {
  k: [50, 100, 150, 200, 250, 300, 350, 400, 450, 500],
  ejnr: [0.729, 0.729, 0.731, 0.735, 0.738, 0.74, 0.742, 0.743, 0.745, 0.747],
  jnr: [0.732, 0.731, 0.733, 0.735, 0.737, 0.738, 0.739, 0.741, 0.742, 0.743],
};

/** Seconds to train, on MovieLens 100K and 1M. */
export const TABLE_8: Record<string, [number, number]> = {
  Spearman: [0, 0],
  JMSD: [0, 0],
  PIP: [0, 0],
  NHSM: [0, 0],
  Singularities: [0.0082, 0.0306],
  JNR: [0.0106, 0.1016],
  EJNR: [0.0098, 0.098],
  PMF: [1.247, 12.5668],
  BNMF: [91.7712, 657.402],
};

/** The two users of Figure 4. */
export const FIGURE_4 = [
  [5, 5, 5, 5, 0, 2, 5, 0, 5, 5, 3, 0],
  [0, 5, 2, 0, 0, 2, 0, 5, 5, 1, 5, 0],
];
