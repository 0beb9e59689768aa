// Running programs from the project's root. Needs no package, since it also installs them.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("node:child_process").SpawnSyncOptions} Options Its `env` adds to ours. */

export const root = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Ends the script with one line that says what to do.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {Options} options
 */
function spawn(command, args, { env, ...options }) {
  return spawnSync(command, args, {
    cwd: root,
    env: { ...process.env, ...env },
    ...options,
  });
}

/**
 * Runs a program in view, and tells whether it succeeded.
 * @type {(command: string, args: string[], options?: Options) => boolean}
 */
export function attempt(command, args, options) {
  return spawn(command, args, { stdio: ["ignore", 2, 2], ...options }).status === 0;
}

/**
 * Runs a program in view, and ends the script if it fails.
 * @type {(command: string, args: string[], options?: Options) => void}
 */
export function run(command, args, options) {
  if (!attempt(command, args, options)) fail(`${command} ${args.join(" ")} failed`);
}

/**
 * What a program prints, or `undefined` if it is missing or fails.
 * @type {(command: string, args: string[], options?: Options) => string | undefined}
 */
export function output(command, args, options) {
  const { status, stdout } = spawn(command, args, options ?? {});
  return status === 0 ? String(stdout).trim() : undefined;
}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {string[]} names
 */
export function which(...names) {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((dir) => join(dir, name + suffix))).find(existsSync);
}

/** @param {string} folder */
export function prependPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}
