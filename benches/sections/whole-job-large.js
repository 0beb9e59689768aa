// The whole job on generated ratings of ML-10M's shape.
import { generatedCsv, SHAPES } from "../generated.js";
import { printWholeJob } from "../whole-job-table.js";

const untimed = () => generatedCsv(SHAPES["ML-10M"], { times: false });

await printWholeJob([["generated, ML-10M shape", untimed]]);
