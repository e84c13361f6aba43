import { expect } from "vitest";
import { browserTest, openInBrowser } from "../support/browser.ts";
import { KEY, sidesOf, startServer } from "./support.ts";

browserTest("the page translates, text stays text in its own direction, and it fits a phone", async () => {
  const { url } = await startServer({ sides: sidesOf({ language: "ur" }) });
  const { page, problems } = await openInBrowser(url, { viewport: { width: 340, height: 640 } });
  expect(await page.getByRole("heading").textContent()).toBe("Urdu to English");
  const text = `کھولو <img src=x onerror=alert(1)>\n</output>${"unbroken".repeat(30)}`;
  const [source, translation] = [page.getByLabel("Text in Urdu"), page.getByLabel("Translation")];
  await source.fill(text);
  await page.getByRole("button", { name: "Translate" }).click();
  await expect.poll(() => translation.textContent(), { timeout: 30_000 }).toBe(text.toUpperCase());
  for (const box of [source, translation]) {
    expect(await box.evaluate((one) => getComputedStyle(one).direction)).toBe("rtl");
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
  expect(await page.locator("img, [type=password], select:visible").count()).toBe(0);
  expect(problems).toEqual([]);
});

browserTest("the page asks for the key and the target, and shows what went wrong", async () => {
  const byTag = { "<2DE>": "de", "<2CH>": "de-CH" };
  const sides = sidesOf({ language: "fr", tags: Object.keys(byTag) }, { language: "de", byTag });
  const { url, close } = await startServer({ sides, key: KEY });
  const { page } = await openInBrowser(url);
  async function expectAfterAsking(key, shown) {
    await page.getByLabel("key").fill(key);
    await page.getByLabel("Text in French").press("Control+Enter");
    const texts = () => page.locator("output, [role=alert]").allTextContents();
    await expect.poll(texts, { timeout: 30_000 }).toEqual(shown);
  }
  await page.getByLabel("Text in French").fill("un");
  await page.getByLabel("Into").selectOption("de-CH");
  await expectAfterAsking("wrong", ["", "Invalid API key"]);
  await expectAfterAsking(KEY, ["<2CH>UN", ""]);
  await close();
  await expectAfterAsking(KEY, ["", expect.stringContaining("does not answer")]);
  expect(page.url()).toBe(`${url}/`);
});
