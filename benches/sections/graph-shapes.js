// The neighbor graph on every real dataset. Jester's 73,421 users are in graph-large.
import { printShapes } from "../graph-shapes.js";
import { available } from "../harness.js";

await printShapes(
  available().map((name) => [name, name === "jester" ? ["items"] : ["users", "items"]]),
);
