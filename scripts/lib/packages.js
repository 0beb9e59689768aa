// npm's packages and their programs. On Windows, `npm` and all in `.bin` are batch files, which
// only a shell can start, so Node is given their scripts instead.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root, run } from "./shell.js";
import { step } from "./step.js";

/**
 * The program and arguments that run npm.
 * @type {(...args: string[]) => [string, string[]]}
 */
export function npm(...args) {
  const besideNode = join(dirname(process.execPath), "node_modules/npm/bin/npm-cli.js");
  const script = [process.env.npm_execpath, besideNode].find(
    (path) => path?.endsWith("npm-cli.js") && existsSync(path),
  );
  return script ? [process.execPath, [script, ...args]] : ["npm", args];
}

/**
 * The program and arguments that run a package's command, given as "package" or "package:command".
 * @type {(name: string, ...args: string[]) => [string, string[]]}
 */
export function tool(name, ...args) {
  const [owner, command = owner] = name.split(":");
  const folder = join(root, "node_modules", owner);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return [process.execPath, [join(folder, bin[command] ?? bin), ...args]];
}

/**
 * Installs what a folder's lock file pins, and runs none of its scripts.
 * @type {(name: string, folder: string) => Promise<void>}
 */
export function installPackages(name, folder) {
  const inputs = [join(folder, "package-lock.json")];
  const outputs = [join(folder, "node_modules/.package-lock.json")];
  const command = npm("ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
  return step(name, { inputs, outputs }, () => run(...command, { cwd: join(root, folder) }));
}
