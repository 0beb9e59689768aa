// Every public call on generated ratings in the largest shapes of the paper's Table 4, read as CSV.
import { printCalls } from "../calls-table.js";
import { generatedCsv } from "../generated.js";

const SHAPES = {
  "Amazon Music": { users: 332_083, items: 23_185, ratings: 1_014_484 },
  Netflix: { users: 24_222, items: 17_730, ratings: 4_774_504 },
  "ML-10M": { users: 69_878, items: 10_677, ratings: 9_621_849 },
  "ML-20M": { users: 138_493, items: 26_744, ratings: 19_188_554 },
};

await printCalls(
  Object.entries(SHAPES).map(([name, shape]) => [
    `generated, ${name} shape`,
    () => generatedCsv(shape),
  ]),
);
