import { profile } from "./models.js";

/** What the files in tests/fixtures/stored were fitted on. */
export const STORED_ROWS = "a:x=5 a:y=1  b:x=5 b:y=1 b:p=5 b:q=1  c:x=1 c:y=5 c:p=4 c:q=2";

/** A model of each method, and of each way that options are stored. */
export const STORED_MODELS = {
  blend: {},
  "user-knn": { method: "user-knn", k: 7 },
  genetic: { method: "user-knn", similarity: "genetic" },
  "item-knn": {
    method: "item-knn",
    similarity: "jmsd",
    aggregation: "weighted-mean",
    neighborhood: "per-item",
    likeAbove: 3.5,
    kernel: "sparse",
    densityThreshold: 0.25,
  },
  pmf: { method: "pmf", factors: 2 },
  "pmf-tuned": {
    method: "pmf",
    factors: 9,
    iterations: 200,
    biases: false,
    regularization: 0.01,
    learningRate: 0.02,
    seed: 4,
  },
  bnmf: { method: "bnmf", factors: 2 },
  "bnmf-tuned": { method: "bnmf", factors: 3, alpha: 0.5, beta: 2, binned: false },
  "m-distance": { method: "m-distance" },
  bias: { method: "bias", k: 2 },
  popular: { method: "popular" },
  trending: { method: "trending" },
};

/** Play counts with a catalog, for one more model. */
export const STORED_FILES = {
  "plays.csv": "user,item,plays\na,x,9\na,p,2\nb,x,1\nb,p,30\nb,q,1\nc,y,4\n",
  "movies.csv": "movieId,title,genres\np,Zoë's Première (1999),Drama|Comedy\nunrated,Unseen,\n",
  "links.csv": "movieId,imdbId,tmdbId\np,0000001,1\n",
};

/** A stored model's answers to each kind of call, as JSON would keep them. */
export function answersOf(model) {
  const visitor = profile("x=5 y=1");
  const answers = {
    recommend: model.recommend(visitor, { novelty: 0.5 }),
    group: model.recommendForGroup([visitor, []]),
    explain: model.explain(visitor, "p"),
    unknown: model.predict(visitor, "unheard of"),
    similarItems: model.similarItems("x"),
  };
  try {
    answers.similarUsers = model.similarUsers("a");
    answers.known = ["a", "b", "c"].map((user) => model.predict(user, "q"));
  } catch (error) {
    answers.similarUsers = error.code;
  }
  return JSON.parse(JSON.stringify(answers));
}
