import fc from "fast-check";
import { expect, test } from "vitest";
import { compileStage } from "../../text/pipeline.ts";
import { LETTERS } from "../../text/transliterate/perso-arabic-letters.ts";

const transliterator = (scheme = "standard", table = undefined) =>
  compileStage({ kind: "transliterate", scheme, table });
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
  expect(stage.apply("ڙاڙ я kʰá स़ ❤️")).toBe("ڙāڙ я kʰá s\u093ca ❤️");
  expect(stage.counts()).toEqual({
    "unmapped ڙ (U+0699)": 2,
    "unmapped я (U+044F)": 1,
    "unmapped ◌\u093c (U+093C)": 1,
  });
});

test("joiners survive, and do not bring back the inherent vowel", () => {
  expect(romanize("क्\u200dष र\u200d्य")).toBe("k\u200dṣa r\u200dya");
});

test("text in other scripts is unchanged", () => {
  const texts = fc.string({ unit: "grapheme" }).map((text) => text.normalize("NFC").replace(/[\u0600-\u097f]/g, ""));
  fc.assert(fc.property(texts, (text) => romanize(`क ${text}`) === `ka ${text}`.normalize("NFC")));
});

const shared = transliterator("shared").apply;

test.each([
  ["किताब", "کِتاب", "ktāb"],
  ["ज़रूरत", "ضرورت", "jrvrt"],
  ["खबर", "خبر", "kʰbr"],
  ["अच्छा", "اچھا", "acʰā"],
  ["कमरा", "کمرہ", "kmrā"],
  ["औरत", "عورت", "avrt"],
  ["आम", "عام", "ām"],
  ["इस एक", "اس ایک", "as ayk"],
  ["में नहीं", "میں نہیں", "myn nhyn"],
  ["नंबर", "نمبر", "nmbr"],
  ["लिए लिये", "لئے لیے", "lyē lyē"],
  ["गई हुआ हुए", "گئی ہوا ہوئے", "gyī hvā hvyē"],
  ["का की के कि", "کا کی کے کہ", "kā kī kē kh"],
  ["फ़ौरन शुरू", "فوراً شروع", "pʰvrn śrv"],
  ["११२२।", "۱۱۲۲۔", "1122."],
])("the shared scheme spells both %s and %s as %s", (hindi, urdu, expected) => {
  expect([shared(hindi), shared(urdu)]).toEqual([expected, expected]);
});

test("the shared scheme knows every letter that the standard one does, and leaves Latin alone", () => {
  const stage = transliterator("shared");
  const known = Array.from({ length: 0x380 }, (_, index) => String.fromCharCode(0x600 + index)).filter(
    (letter) => !romanize(letter).includes(letter),
  );
  for (const letter of known) stage.apply(`${letter} ب${letter}ب ب${letter}`);
  expect(known.length).toBeGreaterThan(200);
  expect(stage.counts()).toEqual({});
  expect(shared("book kʰaa")).toBe("book kʰaa");
});

test("a table alone takes the longest match, once, in any normal form, and may write any script", () => {
  const stage = transliterator("none", { s: "с", sh: "ш", shch: "щ", ш: "x", "e\u0301": "э", "'": "", "😀": ":)" });
  expect(stage.apply("shchsh shc s'é e\u0301 😀😁 ш क")).toBe("щш шc сэ э :)😁 x क");
  expect(stage.counts()).toEqual({ "unmapped क (U+0915)": 1 });
});

test.each(["standard", "shared"])("a table comes before the %s scheme, and its letters divide no word", (scheme) => {
  const stage = transliterator(scheme, { ڙ: "ṛ", ٿ: "تھ" });
  expect(stage.apply("پڙا ٿا")).toBe(scheme === "shared" ? "pṛā tʰā" : "pṛā thā");
  expect(stage.counts()).toEqual({});
});

test("a long text is romanised whole", () => {
  expect(romanize("का ".repeat(3000))).toBe("kā ".repeat(3000));
});
