// Every public call on generated ratings in the largest shapes of the paper's Table 4, read as CSV.
import { printCalls } from "../calls-table.js";
import { generatedCsv, SHAPES } from "../generated.js";

await printCalls(
  Object.entries(SHAPES).map(([name, shape]) => [
    `generated, ${name} shape`,
    () => generatedCsv(shape),
  ]),
);
