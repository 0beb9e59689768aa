// Copies the paper's claims and values, and our verdicts, from the app's source into docs/paper.md.
import { readFileSync, writeFileSync } from "node:fs";
import { PAGE, withPaper } from "./lib/paper.js";

writeFileSync(PAGE, withPaper(readFileSync(PAGE, "utf8")));
