#!/usr/bin/env node
// The `ejnr` command. It uses only what the package exports. Results go to standard output, and
// progress and errors to standard error. Ctrl-C is left to Node, which ends the process at once.
import { createRequire } from "node:module";
import { Command, CommanderError } from "../vendor/command-line.js";
import { evaluateCommand } from "./evaluate.js";
import { explainFailure } from "./failure.js";
import { inspectCommand } from "./inspect.js";
import { publishCommand } from "./publish.js";
import { recommendCommand } from "./recommend.js";
import { clearProgress } from "./terminal.js";

const { version } = createRequire(import.meta.url)("../../package.json");

const program = new Command("ejnr")
  .description("Recommendations from an export of orders, plays or ratings.")
  .version(version)
  .exitOverride()
  .showHelpAfterError("Add --help to see what it takes.")
  .addHelpText(
    "after",
    `
Examples:
  ejnr inspect orders.csv
  ejnr evaluate orders.csv
  ejnr publish orders.csv --catalog products.csv --out public/model.ejnr
  ejnr recommend public/model.ejnr --item TEA-01`,
  );

for (const command of [publishCommand, evaluateCommand, inspectCommand, recommendCommand]) {
  program.addCommand(command.copyInheritedSettings(program));
}

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") console.error(explainFailure(error).text);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

try {
  await program.parseAsync();
} catch (error) {
  clearProgress();
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && 2;
  } else {
    const { text, status } = explainFailure(error);
    console.error(text);
    process.exitCode = status;
  }
}
// An input that was refused part of the way may still be open.
process.stdin.destroy();
