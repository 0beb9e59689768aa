// The neighbor graph of Jester's users: 5.4 billion pairs.
import { printShapes } from "../graph-shapes.js";
import { available } from "../harness.js";

await printShapes(available(["jester"]).map((name) => [name, ["users"]]));
