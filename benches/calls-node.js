// timeCalls in a process of its own, so that the memory is one dataset's.
import * as ejnr from "ejnr";
import { timeCalls } from "./calls.js";

console.log(JSON.stringify(await timeCalls(ejnr, ...JSON.parse(process.argv[2]))));
