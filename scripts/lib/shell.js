// Running programs from the project's root. Needs no package, since it also installs them.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Ends the script with one line that says what to do. */
export function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function spawn(command, args, { env, ...options }) {
  return spawnSync(command, args, {
    cwd: root,
    env: { ...process.env, ...env },
    // On Windows, npm is a batch file.
    shell: process.platform === "win32" && command === "npm",
    ...options,
  });
}

/** Runs a program in view, and tells whether it succeeded. */
export function attempt(command, args, options) {
  return spawn(command, args, { stdio: ["ignore", 2, 2], ...options }).status === 0;
}

/** Runs a program in view, and ends the script if it fails. */
export function run(command, args, options) {
  if (!attempt(command, args, options)) fail(`${command} ${args.join(" ")} failed`);
}

/** What a program prints, or `undefined` if it is missing or fails. */
export function output(command, args, options) {
  const { status, stdout } = spawn(command, args, { encoding: "utf8", ...options });
  return status === 0 ? stdout.trim() : undefined;
}

/** The full path of the first of these programs that is on PATH. */
export function which(...names) {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((dir) => join(dir, name + suffix))).find(existsSync);
}

export function prependPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}
