import fc from "fast-check";
import { expect, test } from "vitest";
import { normalizeSchema } from "../../plan/steps/text.ts";
import { indicNormalizer } from "../../text/normalize/indic.ts";
import { compilePipeline, compileStage } from "../../text/pipeline.ts";

const normalizer = (rules = [], language = "hi") => compileStage({ kind: "normalize", language, rules });

test.each([
  ["\ufeff  two\u00a0\twords\u0085\r\n", "two words"],
  ["cafe\u0301 wal\u00adnut\0", "café walnut"],
  ["e\u2060\u0301", "é"],
  ["\u095b", "\u091c\u093c"],
])("by default %j becomes %j", (text, expected) => {
  expect(normalizer().apply(text)).toBe(expected);
});

test.each(["क्\u200dष می\u200cروم", "བོད་སྐད༌།", "kʰʷaⁿ²", "“Aaaa” – १२ كتاب ﻻ ـ ﬁ …", "ไป\u200bมา"])(
  "by default %s stays",
  (text) => {
    expect(normalizer().apply(text)).toBe(text);
  },
);

test.each([
  ["lowercase", "The İris", "the i̇ris"],
  ["digits", "१२ ۳۴ ٥ ༦ ７ 𝟠 ²", "12 34 5 6 7 8 ²"],
  ["indic", "वह — “घर” गया|", 'वह - "घर" गया।'],
  ["arabicVariants", "\u0643\u062a\u0640\u0627\u0628\u064a\u200f \u0647", "\u06a9\u062a\u0627\u0628\u06cc \u06c1"],
  ["arabicVariants", "\ufedb\ufefb", "\u06a9\u0644\u0627"],
  ["arabicVariants", "\u064a\u0654", "\u0626"],
  ["lengthenedVowels", "Oooo my looove, rāāām ɛ̃ɛ̃ɛ̃", "O my love, rām ɛ̃"],
  ["lengthenedVowels", "a good book, part III, xviii, 1000, www", "a good book, part III, xviii, 1000, www"],
  ["lengthenedVowels", "یاار دووور آااج ووٹ", "یار دور آج ووٹ"],
  ["lengthenedVowels", "राााम", "राम"],
])("%s turns %s into %s", (rule, text, expected) => {
  expect(normalizer([rule]).apply(text)).toBe(expected);
});

test.each([
  ["\ufeffक\u2060\u00ad\u200bख\u00a0ग", "क ख ग"],
  ["र्\u200dय\u200c", "र्य"],
  ["„a“ ‘‘b’’ c´s – d — e…", `"a" "b" c's - d  -  e...`],
  ["\u0972 \u0929 \u095c", "\u090f \u0928\u093c \u0921\u093c"],
  ["घर: १२:१५ 12:15 x|y", "घरः १२ः१५ 12:15 x।y"],
  ["घर|: घर::", "घर।ः घरः:"],
])("the Indic rule alone turns %j into %j", (text, expected) => {
  expect(indicNormalizer("hi")(text)).toBe(expected);
});

test("the Indic rule leaves a bar alone in other scripts", () => {
  expect(normalizer(["indic"], "en").apply("“a|b”")).toBe('"a|b"');
});

test("each rule counts the texts that it changed", () => {
  const stage = normalizer(["digits", "lowercase"]);
  for (const text of ["A  B", "C", "१", "d"]) stage.apply(text);
  expect(stage.counts()).toEqual({ whitespace: 1, lowercase: 2, digits: 1 });
});

test("whatever the rules, the result is tidy NFC that the default leaves alone", () => {
  const unit = fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), fc.constantFrom(..." \t\ufeff\u200d\u0301—eنـऩﹰ"));
  fc.assert(
    fc.property(fc.subarray(normalizeSchema.keyof().options), fc.string({ unit }), (rules, text) => {
      const result = normalizer(rules).apply(text);
      expect(result).toBe(result.normalize("NFC").trim().replace(/\s+/g, " "));
      expect(normalizer().apply(result)).toBe(result);
    }),
    { numRuns: 300 },
  );
});

test("a pipeline runs its stages in order", () => {
  const stages = [
    { kind: "normalize", language: "hi", rules: ["indic"] },
    { kind: "transliterate", scheme: "standard" },
  ];
  expect(compilePipeline(stages)(" नाम| ")).toBe("nāma.");
  expect(compilePipeline([])(" as it is ")).toBe(" as it is ");
});
