import fc from "fast-check";
import { expect, test } from "vitest";
import { rawRow } from "../../datasets/corpus.ts";
import { fold } from "../../datasets/held-out/fold.ts";
import { HeldOut, longFragment } from "../../datasets/held-out/held-out.ts";

const row = (source, target = "") => rawRow(source, target, "");
const long = "The children walked to the river early in the morning to fetch water.";

test.each([
  ["Hello, world!", "hello   WORLD", true],
  ["café", "cafe\u0301", true],
  ["Straße", "STRASSE", true],
  ["\u095cा।", "ड\u093c\u200dा", true],
  ["کتـاب۔", "کتاب", true],
  ["👍", " 👍", true],
  [long, `She said: ${long} Then it rained.`, true],
  [long, "walked to the river early in the morning", true],
  ["孩子们一大早就去河边打水。", "她说孩子们一大早就去河边打水了", true],
  [long, "in the morning", false],
  ["Yes.", "Yes, the children walked to the river.", false],
  ["काम", "कम", false],
  ["👍", "?", false],
  ["", " ", false],
])("%j is given away by %j: %s", (heldOut, text, expected) => {
  expect(new HeldOut([row(heldOut)]).isRepeatedBy(row(text))).toBe(expected);
});

test("either side matches, as read or as rewritten", () => {
  const heldOut = new HeldOut([{ ...row("किताब", "book"), source: "kitāba" }]);
  for (const repeat of [row("किताब", "tome"), row("x", "book"), row("book", "x"), { ...row("y"), source: "kitāba" }]) {
    expect(heldOut.isRepeatedBy(repeat)).toBe(true);
  }
});

test("the index finds exactly what comparing every two sentences finds", () => {
  const letters = fc.string({ unit: fc.constantFrom("a", "a", "a", "b"), minLength: 90, maxLength: 90 });
  const span = fc.tuple(fc.nat(40), fc.integer({ min: 20, max: 70 }));
  fc.assert(
    fc.property(letters, fc.array(span, { size: "medium" }), span, (text, spans, probeSpan) => {
      const cut = ([start, length]) => fold(text.slice(start, start + length));
      const [sentences, probe] = [spans.map(cut), cut(probeSpan)];
      const holds = (outer, inner) => inner.length >= longFragment && outer.includes(inner);
      const expected = sentences.filter((held) => held === probe || holds(held, probe) || holds(probe, held));
      const found = new HeldOut(sentences.map((held) => row(held))).repeatedBy(row(probe));
      expect(new Set(found)).toEqual(new Set(expected));
    }),
    { numRuns: 500 },
  );
});
