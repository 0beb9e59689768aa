// Every public call on every real dataset: ratings from their zips, and histories and orders.
import { printCalls } from "../calls-table.js";
import { available, dataPath, zipOf } from "../harness.js";

const EVENTS = ["amazon-beauty/events.csv", "online-retail/orders.csv.gz"];

await printCalls([
  ...available().map((name) => [name, () => zipOf(name)]),
  ...available(EVENTS).map((file) => [file.split("/")[0], () => dataPath(file)]),
]);
