import fc from "fast-check";
import { expect, test } from "vitest";
import { normalizeSchema } from "../../plan/steps/text.ts";
import { indicNormalizer } from "../../text/normalize/indic.ts";
import { losslessRules, lossyRules } from "../../text/normalize/normalizer.ts";
import { compilePipeline, compileStage } from "../../text/pipeline.ts";
import { learnTokenizer } from "../../text/subwords/learn.ts";
import { countWords } from "../../text/subwords/words.ts";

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
  ["tibetan", "ང༌། བོད་་་༎ ༑ \u0f00", "ང་། བོད་།། ། \u0f68\u0f7c\u0f7e"],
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

test.each([
  ["en", "He said , &quot; it &apos;s well @-@ known ( I think ) &quot; .", 'He said, "it\'s well-known (I think)".'],
  ["en", "Do n't pay 5 % ! “ Why ? ” ...", "Don't pay 5%! “Why?”..."],
  ["fr", "L' homme qu&apos; il a vu , où ?", "L'homme qu'il a vu, où ?"],
  ["de-CH", "„ Ja “ , sagte er : 5 % .", "„Ja“, sagte er: 5 %."],
  ["hi", "वह आया , और गया ।", "वह आया, और गया।"],
])("detokenising %s %j gives %j, and then nothing more", (language, tokens, text) => {
  const { apply } = normalizer(["detokenize"], language);
  expect([apply(tokens), apply(text)]).toEqual([text, text]);
});

test.each([
  'She said "a" or "b" to the boys\' mother.',
  '"An open "first" and a "second" one',
  'A .5 inch .NET part, 5" by 3" wide :-)',
])("detokenising leaves %s alone", (text) => {
  expect(normalizer(["detokenize"], "en").apply(text)).toBe(text);
});

test("skipping the rules that a text does not trigger changes nothing", () => {
  const marks =
    "\u093c\u094d\u0951\u0301\u0323\u0334\u0651\u064e\u0654\u0f71\u0f72\u0f80\u0f73\u09c7\u09be\u1100\u1161\u11a8";
  const unit = fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), {
    weight: 5,
    arbitrary: fc.constantFrom(...`${marks} \t\u200d'’:|eEéΣनडऩا་༌१𝟠𐐀`),
  });
  const run = (rules, text) => rules.reduce((result, { rewrite }) => rewrite(result), text);
  const names = normalizeSchema.keyof().options;
  for (const chosen of [[], names, ...names.map((name) => [name])]) {
    const stage = normalizer(chosen);
    const tidying = Object.values(losslessRules);
    const all = [...tidying, ...chosen.map((name) => lossyRules("hi")[name]), ...tidying];
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 4 }), (text) => stage.apply(text) === run(all, text)),
      { numRuns: 1500 },
    );
  }
});

test("whatever Unicode composes is composed", () => {
  const { apply } = normalizer();
  const decomposed = Array.from({ length: 0xd800 }, (_, unit) => String.fromCharCode(unit).normalize("NFD")).filter(
    (text) => text.length > 1,
  );
  expect(decomposed.filter((text) => apply(text) !== text.normalize("NFC"))).toEqual([]);
});

test("joiners, tsheg and IPA modifiers survive the whole default pipeline", () => {
  const prepare = compilePipeline([
    { kind: "normalize", language: "gwt", rules: [] },
    { kind: "transliterate", scheme: "standard" },
  ]);
  const working = prepare("क्\u200dष می\u200cروم བོད་སྐད༌། kʰʷaⁿ²");
  expect(working).toBe("k\u200dṣa mī\u200crōm བོད་སྐད༌། kʰʷaⁿ²");
  for (const learntFrom of [working, "other text"]) {
    const tokenizer = learnTokenizer([{ words: countWords([learntFrom, learntFrom]) }], 1000);
    expect(tokenizer.decode(tokenizer.encode(working))).toBe(working);
  }
});

test("entities are decoded once, and only where a semicolon ends them", () => {
  const { apply } = normalizer(["entities"], "en");
  expect(apply("salt &amp; pepper&#39;s&nbsp; &amp;lt; ?a=1&copy=2")).toBe("salt & pepper's &lt; ?a=1&copy=2");
});
