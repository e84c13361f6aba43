import { expect, test } from "vitest";
import { phrasebook } from "../../experiments/phrasebook.ts";

test.each([
  ["hi", 12_000, /\p{Script=Devanagari}/u],
  ["ur", 2000, /\p{Script=Arabic}/u],
])("the %s phrasebook has %i distinct pairs in its own script", (language, size, script) => {
  const pairs = phrasebook(language, size);
  expect(new Set(pairs.flat()).size).toBe(2 * size);
  expect(pairs.filter(([source]) => !script.test(source) || /[a-z]/i.test(source))).toEqual([]);
  expect(phrasebook(language, 100)).toEqual(pairs.slice(0, 100));
});

test("a small phrasebook has every topic", () => {
  const english = phrasebook("ur", 600).map(([, target]) => target);
  for (const topic of [/March/, / ago$/, / rupees$/, / liters$/, /Nepal\b/, /French/]) {
    expect(english.some((phrase) => topic.test(phrase))).toBe(true);
  }
});
