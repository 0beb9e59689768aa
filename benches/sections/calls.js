// Every public call on every real dataset, read from its zip.
import { printCalls } from "../calls-table.js";
import { available, zipOf } from "../harness.js";

await printCalls(available().map((name) => [name, () => zipOf(name)]));
