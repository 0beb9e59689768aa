/** What the files in tests/fixtures/stored were fitted on. */
export const STORED_ROWS = "a:x=5 a:y=1  b:x=5 b:y=1 b:p=5 b:q=1  c:x=1 c:y=5 c:p=4 c:q=2";

/** A model of each kind that stores something of its own. */
export const STORED_MODELS = {
  blend: {},
  "user-knn": { method: "user-knn", k: 7 },
  genetic: { method: "user-knn", similarity: "genetic" },
  pmf: { method: "pmf", factors: 2 },
  bnmf: { method: "bnmf", factors: 2 },
  "m-distance": { method: "m-distance" },
};
