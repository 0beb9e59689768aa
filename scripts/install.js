// Installs the pinned npm packages. Every command starts here, so it imports none of them.
import { installPackages } from "./lib/packages.js";
import { fail } from "./lib/shell.js";

const [major, minor] = process.versions.node.split(".").map(Number);
if (!((major === 20 && minor >= 19) || (major === 22 && minor >= 12) || major > 22)) {
  fail("building needs Node 22.12 or later, or else 20.19: get it from https://nodejs.org");
}

await installPackages("npm packages", ".");
