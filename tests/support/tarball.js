import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { npm } from "../../scripts/lib/packages.js";
import { root } from "../../scripts/lib/shell.js";

/** Copies a project out of the checkout, and installs the packed package in it. */
export function installTarball(source, filter) {
  const project = realpathSync(mkdtempSync(join(tmpdir(), "ejnr-consumer-")));
  after(() => rmSync(project, { recursive: true }));
  const at = (path) => join(project, path);
  const run = (command, args, env) =>
    execFileSync(command, args, {
      cwd: project,
      env: { ...process.env, ...env },
      encoding: "utf8",
      timeout: 120_000,
    });

  cpSync(source, project, { recursive: true, filter });
  writeFileSync(at("package.json"), JSON.stringify({ type: "module" }));
  const tarball = at(run(...npm("pack", "--silent", "--ignore-scripts", root)).trim());
  run(...npm("install", "--offline", "--no-audit", "--ignore-scripts", tarball));
  return { project, tarball, at, run };
}
