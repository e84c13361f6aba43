import fc from "fast-check";
import { expect, test } from "vitest";
import { compileStage } from "../../text/pipeline.ts";
import { LETTERS } from "../../text/transliterate/perso-arabic-letters.ts";

const transliterator = () => compileStage({ kind: "transliterate", scheme: "standard" });
const romanize = transliterator().apply;

test.each([
  ["भारत देश", "bhārata dēśa"],
  ["हिंदी में हँसना, दुःख", "hiṁdī mēṁ ham̐sanā, duḥkha"],
  ["कृष्ण ज्ञान ऋषि", "kr̥ṣṇa jñāna r̥ṣi"],
  ["और ऐसा डॉक्टर", "aura aisā ḍôkṭara"],
  ["ल\u0921\u093cका ल\u095cका", "laṛakā laṛakā"],
  ["क़लम ख़त ग़म ज़रा फ़ौज पढ़ो ऩ", "qalama k͟hata ġama zarā fauja paṛhō ṉa"],
  ["कइ कै अउ औ क्ह ख", "ka:i kai a:u au k:ha kha"],
  ["जगत् १९४७। ॐ", "jagat 1947. ōṁ"],
])("Devanagari %s is %s", (text, expected) => {
  expect(romanize(text)).toBe(expected);
});

test.each([
  ["کتاب کِتاب", "ktāb kitāb"],
  ["اب آج", "ab āj"],
  ["وہ دو جواب", "vh dō jvāb"],
  ["یہ تین کیا", "yh tīn kyā"],
  ["کھا کہا", "khā kẖā"],
  ["ہاں، ۱۲٣؟ ہے۔", "hāṁ, 123? hē."],
  ["\u0643\u0640\u064a \u0627\u0653\u0645", "kī ām"],
  ["\u0681\u0684\u0685\u0768\u076a\u076b\u076d\u076e\u06e1", "ʣĉʦṇɬʐʂĵᵓ"],
  ["کٲشُر", "kǟśur"],
])("Perso-Arabic %s is %s", (text, expected) => {
  expect(romanize(text)).toBe(expected);
});

test.each([
  ["पानी", "پانی"],
  ["खाना", "کھانا"],
  ["छोटा", "چھوٹا"],
  ["जापानी", "جاپانی"],
  ["थोड़ा", "تھوڑا"],
])("Hindi %s and Urdu %s come out alike", (hindi, urdu) => {
  expect(romanize(urdu)).toBe(romanize(hindi));
});

test("Perso-Arabic is romanised one to one, in every context", () => {
  const wordsOf = (letters, length) =>
    length === 0 ? [""] : wordsOf(letters, length - 1).flatMap((word) => letters.map((letter) => word + letter));
  const letters = Object.keys(LETTERS);
  const words = [...wordsOf(letters, 1), ...wordsOf(letters, 2), ...wordsOf([..."اآویھہک\u064e"], 4)]
    .filter((word) => /^\p{L}/u.test(word))
    .map((word) => word.normalize("NFC"));
  expect(new Set(words.map(romanize)).size).toBe(new Set(words).size);
  expect(words.filter((word) => romanize(word).length !== word.length)).toEqual([]);
});

test("unmapped letters pass through and are counted", () => {
  const stage = transliterator();
  expect(stage.apply("ڙاڙ я kʰá ❤️")).toBe("ڙāڙ я kʰá ❤️");
  expect(stage.counts()).toEqual({ "unmapped U+0699": 2, "unmapped U+044F": 1 });
});

test("joiners survive, and do not bring back the inherent vowel", () => {
  expect(romanize("क्\u200dष र\u200d्य")).toBe("k\u200dṣa r\u200dya");
});

test("text in other scripts is unchanged", () => {
  const texts = fc.string({ unit: "grapheme" }).map((text) => text.normalize("NFC").replace(/[\u0600-\u097f]/g, ""));
  fc.assert(fc.property(texts, (text) => romanize(`क ${text}`) === `ka ${text}`.normalize("NFC")));
});
