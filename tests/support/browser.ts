// A real Chromium shared by the tests of one file.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, onTestFinished, test } from "vitest";
import { findProgram } from "../../toolchain/programs.ts";

const names = process.env.KUNAR_CHROMIUM
  ? [process.env.KUNAR_CHROMIUM]
  : ["chromium", "chromium-browser", "google-chrome"];
const executablePath = names.map(findProgram).find(Boolean);
const missing = "There is no Chromium. Install it, or set KUNAR_CHROMIUM to its path.";
const skips = !executablePath && !process.env.CI && !process.env.KUNAR_CHROMIUM;
if (skips) console.warn(`Browser tests are skipped. ${missing}`);

export const browserTest = test.skipIf(skips);

let browser: ReturnType<typeof chromium.launch> | undefined;
afterAll(async () => (await browser)?.close());

/**
 * Opens a file, with no network, or an address. `problems` gathers errors, breaches of the page's policy, dialogs and
 * requests for anything but the file or what lies under the address.
 */
export async function openInBrowser(place, settings = {}) {
  if (!executablePath) throw new Error(missing);
  browser ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const isServed = place.startsWith("http://");
  const page = await (await browser).newPage({ offline: !isServed, ...settings });
  onTestFinished(() => page.close());
  const address = isServed ? place : pathToFileURL(place).href;
  const own = isServed ? new URL(".", place).href : address;
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => !request.url().startsWith(own) && problems.push(request.url()));
  await page.goto(address);
  return { page, problems };
}
