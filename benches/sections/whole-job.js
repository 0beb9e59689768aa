// Fitting and listing everyone's top ten, beside implicit and LensKit.
import { available, dataPath } from "../harness.js";
import { printWholeJob } from "../whole-job-table.js";

const FILES = ["ml-1m/ratings.dat", "amazon-beauty/events.csv"];

await printWholeJob(available(FILES).map((file) => [file.split("/")[0], () => dataPath(file)]));
