import fc from "fast-check";
import { expect, test } from "vitest";
import { CacheSlots } from "../../model/translating/cache-slots.ts";
import { segmentsOf } from "../../model/translating/segments.ts";
import { sentencesOf } from "../../text/sentences/split.ts";
import { Tokenizer } from "../../text/subwords/tokenizer.ts";

test.each([
  ['Dr. Khan met J. Smith. "Is it so?" He nodded!', ["Dr. Khan met J. Smith.", '"Is it so?"', "He nodded!"]],
  ["Am 3. Mai kostet es 3.50 Euro. Gut", ["Am 3. Mai kostet es 3.50 Euro.", "Gut"]],
  ["वह आया। کیا ہوا؟ ٹھیک ہے۔", ["वह आया।", "کیا ہوا؟", "ٹھیک ہے۔"]],
  ["你好。再见！", ["你好。", "再见！"]],
])("the sentences of %s", (text, sentences) => {
  expect(sentencesOf(text)).toEqual(sentences);
});

test("segments fit the model, and hold every letter of their text in order", () => {
  const tokenizer = new Tokenizer([..."▁ab.?"]);
  const texts = fc.string({ unit: fc.constantFrom(..."aab .?。"), maxLength: 1500, size: "max" });
  fc.assert(
    fc.property(texts, fc.constantFrom(0, 64, Infinity), (text, splitOver) => {
      const segments = segmentsOf(text, tokenizer, splitOver);
      expect(segments.every(({ length }) => length > 0 && length <= 256)).toBe(true);
      expect(tokenizer.decode(segments.flat()).replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
    }),
  );
});

test("however a beam is reordered, each hypothesis sees the slots of its own past and no others", () => {
  const parents = fc.array(fc.integer({ min: 0, max: 2 }), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(fc.array(parents, { maxLength: 30, size: "max" }), (steps) => {
      const slots = new CacheSlots(1, 4);
      const stored = [];
      let pasts = [[], [], []];
      slots.reorder(new Int32Array(3));
      for (const [step, rows] of steps.entries()) {
        const claimed = slots.claim();
        for (const [row, slot] of claimed.entries()) stored[slot] = `${step}.${row}`;
        slots.occupy(claimed);
        slots.reorder(Int32Array.from(rows));
        pasts = rows.map((row) => [...pasts[row], `${step}.${row}`]);
        for (const [row, past] of pasts.entries()) {
          expect(stored.filter((_, slot) => slots.mask[row * slots.capacity + slot] === 0).sort()).toEqual(
            past.toSorted(),
          );
        }
      }
    }),
  );
});
