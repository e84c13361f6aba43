import fc from "fast-check";
import { expect, test } from "vitest";
import { sentencesByLine, splitDocument } from "../../text/sentences/document.ts";
import { documentRule } from "../../text/sentences/document-rule.ts";

const split = (text, language = "en") => splitDocument(text, documentRule(text, language));
const textsOf = (text, language) => split(text, language).map((sentence) => sentence.text);

// A bar stands where a sentence ends.
test.each([
  [
    "en",
    "Dr. Khan met Mrs. J. R. Smith, e.g. at No. 5 in Jan. 2020. |“Is it so?” he asked. |No. |He was 25. |Thank God. |Amen.",
  ],
  ["en", "It costs 3.50 at example.org. |It is 8848 m. |Wait... what? |(Nobody knows.) |I don't. |Fine"],
  ["en", "See Ordn. 4 for that. |The Ordn. Board agrees."],
  ["en", "1. Introduction ........ 3 |2.1. Method . . . . . 12 |IV. Results......15 |The text starts."],
  ["de", "Am 3. Mai kam z. B. Prof. Roth. |„Gut.“ |»Ja.« |Er ging 1956. |Ende."],
  ["fr", "Il dit : « M. Roy est là. » |Puis il part ! |Où ?"],
  ["tet", "hau ba eskola. |nia mai."],
  ["hi", "डॉ. राम आया। |वह गया।|ठीक है॥ १ ॥ |फिर?"],
  ["ur", "کیا ہوا؟ |ٹھیک ہے۔ |وہ آیا۔|ہاں"],
  ["bo", "ང་འགྲོ། |ཁོ་ཡོང་ངོ༌། །|དེ་ནས་འདུག །|ལེགས་སོ།། །།|མཇུག"],
  ["zh", "你好。|他说：“再见！”|真的吗？！|“是。”"],
])("in %s: %s", (language, marked) => {
  expect(textsOf(marked.replaceAll("|", ""), language)).toEqual(marked.split("|").map((text) => text.trim()));
});

test("wrapped lines are joined, and headings and entries are not", () => {
  const text = [
    "Contents",
    "The long road to the village ...... 1",
    "",
    "The road",
    "The bus left before dawn, and so did",
    "Maria. She had waited for it with Dr.",
    "Soares since the market of the vil-",
    "lage had closed. It is a long, well-",
    "worn road.",
    "Nobody spoke.",
  ].join("\n");
  expect(split(text).map(({ text, line, endsParagraph }) => [text, line, endsParagraph])).toEqual([
    ["Contents", 0, true],
    ["The long road to the village ...... 1", 1, true],
    ["The road", 3, true],
    ["The bus left before dawn, and so did Maria.", 4, false],
    ["She had waited for it with Dr. Soares since the market of the village had closed.", 5, false],
    ["It is a long, well-worn road.", 7, true],
    ["Nobody spoke.", 9, true],
  ]);
  expect(textsOf("今天天气很好我们去\n公园散步。然后我们\n回家。", "zh")).toEqual([
    "今天天气很好我们去公园散步。",
    "然后我们回家。",
  ]);
});

test("lines keep their numbers", () => {
  expect(sentencesByLine("A. B.\n\n c \n").map(({ text, line }) => [text, line])).toEqual([
    ["A. B.", 0],
    ["c", 2],
  ]);
});

test("sentences hold every character of their text in order, and none is blank", () => {
  const texts = fc.string({ unit: fc.constantFrom(..."aaB1  \n\t..?»”。།।"), maxLength: 300, size: "max" });
  fc.assert(
    fc.property(texts, (text) => {
      const sentences = textsOf(text);
      expect(sentences.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
      expect(sentences.every((sentence) => sentence !== "" && sentence === sentence.trim())).toBe(true);
    }),
  );
});

// In quadratic time, any of these would take minutes.
test.each([".", ". ", "a", "a-\n", "A. ", " ", "।", "1", "word and\n"])("a long run of %j is split", (unit) => {
  expect(textsOf(`Start ${unit.repeat(100_000)} end. Stop.`).at(-1)).toBe("Stop.");
});
