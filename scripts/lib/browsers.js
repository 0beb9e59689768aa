// Finds, installs and starts the browsers that tests and benchmarks drive.
import { join } from "node:path";
import {
  Browser,
  BrowserPlatform,
  detectBrowserPlatform,
  getInstalledBrowsers,
  install,
  resolveBuildId,
} from "@puppeteer/browsers";
import puppeteer from "puppeteer-core";
import { attempt, fail, root, which } from "./shell.js";

const cacheDir = join(root, ".tools/browsers");
const isRoot = process.getuid?.() === 0;

/**
 * @typedef {import("puppeteer-core").LaunchOptions} LaunchOptions
 * @typedef {"chromium" | "firefox"} Name
 * @typedef {LaunchOptions & { browser: Browser, setting: string, programs: string[] }} Kind
 */

/**
 * Both are kept from resolving names: every page is on loopback, and the rest is their own chatter.
 * @type {Record<Name, Kind>}
 */
const BROWSERS = {
  chromium: {
    setting: "EJNR_CHROMIUM",
    programs: ["chromium", "chromium-browser", "google-chrome"],
    browser: Browser.CHROME,
    args: [
      "--disable-component-update",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      ...(isRoot ? ["--no-sandbox"] : []),
    ],
  },
  firefox: {
    setting: "EJNR_FIREFOX",
    programs: ["firefox-esr", "firefox"],
    browser: Browser.FIREFOX,
    extraPrefsFirefox: { "network.dns.disabled": true },
  },
};

/** @param {Kind} kind */
async function find({ setting, programs, browser }) {
  const downloaded = (await getInstalledBrowsers({ cacheDir })).find((b) => b.browser === browser);
  return process.env[setting] || (which(...programs) ?? downloaded?.executablePath);
}

/**
 * Installs a missing browser: Debian's package where we may, or else the vendor's build.
 * @param {Name} name
 */
export async function setUpBrowser(name) {
  const { setting, programs, browser } = BROWSERS[name];
  if (await find(BROWSERS[name])) return;
  console.error(`> ${name}`);
  /** @param {string[]} args */
  const apt = (...args) => attempt("apt-get", ["-qqy", ...args]);
  const fromDebian = () => apt("update") && apt("install", "--no-install-recommends", programs[0]);
  if (isRoot && which("apt-get") && fromDebian()) return;
  try {
    const buildId = await resolveBuildId(
      browser,
      detectBrowserPlatform() ?? BrowserPlatform.LINUX,
      "stable",
    );
    await install({ browser, buildId, cacheDir });
  } catch {
    fail(`${name} is missing: install it, and put it on PATH or its path in ${setting}`);
  }
}

/**
 * Starts a browser, headless.
 * @param {Name} name
 * @param {LaunchOptions} options
 */
export async function launch(name = "chromium", { args: extra = [], ...options } = {}) {
  const { browser, args = [], extraPrefsFirefox } = BROWSERS[name];
  const executablePath = await find(BROWSERS[name]);
  if (!executablePath) throw new Error(`${name} is missing: "npm test" installs it`);
  return puppeteer.launch({
    browser,
    executablePath,
    args: [...args, ...extra],
    extraPrefsFirefox,
    ...options,
  });
}
