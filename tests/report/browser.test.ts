import { join } from "node:path";
import { expect } from "vitest";
import { drawPage } from "../../report/page/page.ts";
import { scoreTables } from "../../report/score-tables.ts";
import { browserTest, openInBrowser } from "../support/browser.ts";
import { testFolder, writeFiles } from "../support/stores.ts";
import { result, runData, runFilledWith, syntax, system } from "./support.ts";

const open = (data, settings) =>
  openInBrowser(join(writeFiles(testFolder(), { "report.html": drawPage(data) }), "report.html"), settings);

const sentences = Array.from({ length: 30 }, (_, row) => ({
  row,
  source: "WhatsApp کھولو",
  reference: `Reference ${row}.`,
  translations: [{ system: "a", translation: "open it", bleu: row }],
}));
const scored = runData({ results: [result([system("a", 50)], { sentences })] });

browserTest("syntax is shown as text, and nothing runs or loads", async () => {
  const text = syntax.join("");
  const { page, problems } = await open(runFilledWith(text));
  expect(await page.locator("h1, .note, .sentence").allTextContents()).toEqual(Array(7).fill(text));
  expect(await page.locator("script, style, img, [onfocus]").count()).toBe(2);
  expect(problems).toEqual([]);
});

browserTest("the page's policy stops any other script", async () => {
  const { page, problems } = await open(scored);
  const title = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'changed'" }));
    return document.title;
  });
  expect(title).toBe("trial-1 · Kunar report");
  await expect.poll(() => problems).toEqual([expect.stringContaining("Content Security Policy")]);
});

browserTest("nothing overflows, wide or narrow, even with long unbroken names", async () => {
  const { page } = await open(runFilledWith("unbroken".repeat(25)));
  for (const width of [1280, 700, 380]) {
    await page.setViewportSize({ width, height: 800 });
    const overflowing = await page.evaluate(() => {
      for (const fold of document.querySelectorAll("details")) fold.open = true;
      // The plan and tables with a column for each system scroll inside their cards.
      const boxes = [...document.querySelectorAll("html, .card:not(.graph, .wide), td, th")];
      return boxes.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.outerHTML.slice(0, 80));
    });
    expect(overflowing, `at ${width} px`).toEqual([]);
  }
});

browserTest("each sentence has its language and direction, and the colours follow the reader's", async () => {
  const { page } = await open(scored, { colorScheme: "dark" });
  const looks = await page
    .locator(".sentence")
    .evaluateAll((all) => all.slice(0, 3).map((one) => `${one.lang} ${getComputedStyle(one).direction}`));
  expect(looks).toEqual(["ur rtl", "en ltr", "en ltr"]);
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(20, 25, 26)");
});

browserTest("sentences can be ordered and searched, tables copied, and steps opened from the graph", async () => {
  const { page, problems } = await open(scored, { permissions: ["clipboard-read", "clipboard-write"] });
  const references = () => page.locator(".given .sentence[lang=en]").allTextContents();
  await page.getByLabel("Order").selectOption("highest");
  expect(await references()).toEqual([29, 28, 27, 26].map((row) => `Reference ${row}.`));
  await page.getByText("Show more").click();
  expect(await references()).toHaveLength(20);
  await page.getByRole("searchbox").fill("reference 7");
  expect(await references()).toEqual(["Reference 7."]);

  await page.getByText("LaTeX", { exact: true }).click();
  await page.getByText("Copy LaTeX").click();
  await page.getByText("Copied").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(scoreTables.latex(scored.results));

  await page.locator(".node").click();
  await page.locator(".step[open]").waitFor();
  expect(problems).toEqual([]);
});

browserTest("without scripts every sentence shows", async () => {
  const { page } = await open(scored, { javaScriptEnabled: false });
  expect(await page.locator(".sentences li:visible").count()).toBe(30);
  expect(await page.locator("button:visible, input:visible").count()).toBe(0);
});
