import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { segmenterStep } from "../../activities/steps/segmenter.ts";
import { segmenterSchema } from "../../plan/steps/segmenter.ts";
import { loadSegmenter } from "../../text/segment/segmenter.ts";
import { mixedText } from "../support/mixed-text.ts";
import { makeCorpus, runStep, temporaryFolder } from "../support/step.ts";

async function learn(pairs, entries = [], options = {}) {
  const inputs = { corpora: await makeCorpus(pairs), dictionaries: await makeCorpus(entries) };
  const { summary, output } = await runStep(segmenterStep, { options: segmenterSchema.parse(options), inputs });
  const segment = loadSegmenter(output("segmenter"));
  return { summary, segment, cut: (text) => segment(text).join("|") };
}

const entries = [
  ["སངས་རྒྱས་", "佛陀"],
  ["རྡོ་རྗེ", "金剛"],
  ["羅睺羅", "སྒྲ་གཅན་འཛིན"],
  ["ནམ་མཁའ", "虛空"],
  ["ཡེ་ཤེས་ཀྱི་ཕུང་པོ", "智蘊"],
  ["ཆོས", "法"],
];
const listed = await learn([["ཆོས་ཀྱི་དོན།", "法義"]], entries);

test("the words of any text, joined, are the text", () => {
  fc.assert(
    fc.property(mixedText, (text) => {
      const words = listed.segment(text);
      expect(words.join("")).toBe(text);
      expect(words).not.toContain("");
    }),
    { numRuns: 1000 },
  );
});

test.each([
  ["a dictionary's words", "སངས་རྒྱས་|ཆོས་|སྒྲ་གཅན་འཛིན|།"],
  ["the genitive, and other particles with འ", "རྡོ་རྗེ|འི་|ཁྱི|འམ་|བྱ|འང་|ཟ|འོ|།"],
  ["ས and ར after a known word", "རྡོ་རྗེ|ས་|རྡོ་རྗེ|ར་|ནམ་མཁ|ར"],
  ["ས and ར that are part of a word", "ཆོས་|ལུས་|ནོར་|སེམས"],
  ["a suffix with its word", "འགྲོ་བ|ར་|རྒྱལ་པོ|འི་|དང་པོ་|དང་|མེད་པ"],
  ["free particles in a dictionary's phrase", "ཡེ་ཤེས་|ཀྱི་|ཕུང་པོ"],
  ["traditional characters", "羅睺羅|持|金剛|。"],
  ["jieba's own words", "我们|喜欢|北京大学"],
  ["spaces, and mixed scripts", "Hello,| world!|  虛空|abc|ཆོས་| 12| "],
])("it cuts %s", (_, words) => {
  expect(listed.cut(words.replaceAll("|", ""))).toBe(words);
});

test("neighbours that keep together become a word, but not with a particle", async () => {
  const letters = [..."ཀཁགཅཆཇཉཐཕཙཚཛཞཟཤཧ"];
  const pairs = letters.map((letter, index) => [
    `${letter}ིག་སེམས་ཅན་གྱི་ཁམས་${letter}ུབ།`,
    `${String.fromCodePoint(0x3400 + index)}眾生${String.fromCodePoint(0x3500 + index)}`,
  ]);
  const text = "སེམས་ཅན་གྱི་ཁམས། 諸眾生";
  expect((await learn(pairs)).cut(text)).toBe("སེམས་ཅན་|གྱི་|ཁམས|།| 諸|眾生");
  expect((await learn(pairs, [], { minCount: 17 })).cut(text)).toBe("སེམས་|ཅན་|གྱི་|ཁམས|།| 諸|眾|生");
});

test("a run of a hundred thousand words is cut", () => {
  expect(listed.segment("རྡོ་རྗེ་".repeat(100_000))).toHaveLength(100_000);
  expect(listed.segment("金剛".repeat(100_000))).toHaveLength(100_000);
});

test("the summary counts each script's words", async () => {
  expect(listed.summary.text).toBe("7 Chinese words, 5 from dictionaries; 8 Tibetan words, 7 from dictionaries");
  expect((await learn([["a", "b"]])).summary.text).toBe("no Chinese or Tibetan text, so words end at spaces");
  await expect(learn([])).rejects.toThrow("no training rows");
});

test("a damaged segmenter is refused", () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "segmenter.json"), '{"chinese":[["a",0]]}');
  expect(() => loadSegmenter(folder)).toThrow("damaged");
});
