import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { segmenterOf } from "../../text/segment/segmenter.ts";
import { CoverageMeter, describeCoverage } from "../../text/subwords/coverage.ts";
import { learnMore, learnTokenizer, learnWholeWords } from "../../text/subwords/learn.ts";
import { subsetOf } from "../../text/subwords/subset.ts";
import { UNKNOWN_ID } from "../../text/subwords/tokenizer.ts";
import { loadVocabulary, saveVocabulary } from "../../text/subwords/vocabulary.ts";
import { countWords } from "../../text/subwords/words.ts";
import { mixedText } from "../support/mixed-text.ts";
import { temporaryFolder } from "../support/step.ts";

const textsOf = (lines) => [{ words: countWords(lines) }];
const piecesOf = (tokenizer, ids) => ids.map((id) => tokenizer.piece(id)).join("|");
const cut = (tokenizer, text) => piecesOf(tokenizer, tokenizer.encode(text));

function reloaded(tokenizer, folder = temporaryFolder()) {
  saveVocabulary(folder, { source: tokenizer, target: tokenizer, shared: true });
  return loadVocabulary(folder).source;
}

const lexicons = {
  chinese: new Map(["金剛", "佛陀", "眾生"].map((word) => [word, 100])),
  tibetan: new Map(["སངས་རྒྱས", "རྡོ་རྗེ"].map((word) => [word, 100])),
};
const tags = ["<2bo>"];
const sample = textsOf([...fc.sample(mixedText, 300), ...Array(50).fill("金剛佛陀 སངས་རྒྱས་རྡོ་རྗེ་ the cat")]);
const plain = learnTokenizer(sample, 2000, { tags });
const segmented = learnTokenizer(sample, 2000, { tags, lexicons });
const whole = learnWholeWords(sample, 2000, { tags });

describe("with a segmenter", () => {
  test("no piece is learnt across words", () => {
    expect(cut(plain, "金剛佛陀")).toBe("▁金剛佛陀");
    expect(cut(segmented, "金剛佛陀 སངས་རྒྱས་རྡོ་རྗེ་")).toBe("▁金剛|佛陀|▁སངས་རྒྱས་|རྡོ་རྗེ་");
    expect(segmented.learnt.filter((piece) => piece.includes("剛佛"))).toEqual([]);
  });

  test("decoding gives the text back, with dropout too", () => {
    fc.assert(
      fc.property(mixedText, fc.infiniteStream(fc.double({ min: 0, max: 1, noNaN: true })), (text, lots) => {
        expect(segmented.decode(segmented.encode(text))).toBe(text);
        expect(segmented.decode(segmented.encodeWithDropout(text, 0.3, () => lots.next().value))).toBe(text);
        expect(segmented.encodeWithDropout(text, 0.3, () => 1)).toEqual(segmented.encode(text));
      }),
    );
  });

  test("its words are the segmenter's", () => {
    const text = "佛陀金剛。 རྡོ་རྗེའི་སངས་རྒྱས། the cat";
    const words = segmented.encodeWords(text).map(({ start, end }) => text.slice(start, end));
    expect(words).toEqual(segmenterOf(lexicons)(text).map((word) => word.trim()));
  });

  test("it is saved and extended with the vocabulary, which is refused without it", () => {
    const folder = temporaryFolder();
    const child = reloaded(segmented.extend("ж", ["<2zh>"]), folder);
    expect(child.rules.lexicons).toEqual(lexicons);
    expect(child.encode("金剛佛陀")).toEqual(segmented.encode("金剛佛陀"));
    expect(child.encode("<2zh>ж").slice(1)).toEqual([segmented.size + 1, segmented.size]);
    rmSync(join(folder, "segmenter.json"));
    expect(() => loadVocabulary(folder)).toThrow("segmenter.json is missing");
  });
});

test.each(Object.entries({ plain, segmented, whole }))(
  "a %s tokenizer's words cover the text and hold its ids",
  (_, tokenizer) => {
    fc.assert(
      fc.property(mixedText, (text) => {
        const words = tokenizer.encodeWords(text);
        expect(words.flatMap(({ ids }) => ids)).toEqual(tokenizer.encode(text));
        const spelt = words.map(({ start, end }) => text.slice(start, end));
        expect(spelt.join("")).toBe(text.replaceAll(" ", ""));
        if (tokenizer !== segmented && text !== "") expect(spelt).toEqual(text.split(" "));
      }),
    );
  },
);

test.each(Object.entries({ plain, segmented }))(
  "a %s tokenizer writes a term as running text has it",
  (_, tokenizer) => {
    const inside = (text) =>
      tokenizer
        .encodeInside(text)
        .map((id) => tokenizer.piece(id))
        .join("");
    expect(["the cat", " 佛陀", "སངས", "སངས་", "སངས།", ""].map(inside)).toEqual([
      "▁the▁cat",
      "佛陀",
      "སངས་",
      "སངས་",
      "སངས་",
      "",
    ]);
  },
);

describe("whole words", () => {
  const lines = ["Ha'u haree asu, asu haree ha'u.", "Ha'u (haree) busa, ida-ne'e asu.", "ida-ne'e (haree)"];
  const words = learnWholeWords(textsOf(lines), 1000);

  test("are the commonest, with signs split off", () => {
    expect(words.learnt.join(" ")).toBe("▁ ▁asu ▁( ▁Ha'u ▁haree ▁ida-ne'e ) , . haree");
    expect(learnWholeWords(textsOf(lines), 261).learnt).toEqual(["▁", "▁asu"]);
    expect(learnWholeWords(textsOf(lines), 1000, { minCount: 1 }).learnt).toContain("▁busa");
    expect(words.decode(words.encode("Ha'u (haree) asu."))).toBe("Ha'u (haree) asu.");
  });

  test("have one mark for an unknown word, also when saved", () => {
    expect(cut(reloaded(words), "Ha'u haree busa, (asu)")).toBe("▁Ha'u|▁haree|<unk>|,|▁(|▁asu|)");
    expect(words.decode(words.encode("asu busa."))).toBe("asu ⁇.");
  });

  test("keep their ids when they are decoded and encoded again, as BPE-dropout does", () => {
    fc.assert(
      fc.property(mixedText, (text) => {
        const ids = whole.encode(text);
        expect(whole.encodeWithDropout(whole.decode(ids), 0.5, () => 0)).toEqual(ids);
      }),
      { numRuns: 500 },
    );
  });

  test("give a child its commonest new words, and no letters", () => {
    const meter = new CoverageMeter(words);
    meter.add("asu fahi fahi fahi");
    expect(describeCoverage(meter.result())).toBe("25% of words known");
    expect(words.extend("xyz").learnt).toEqual(words.learnt);
    const child = learnMore(words, countWords(["fahi fahi fahi asu asu manu manu kuda"]), 1);
    expect(child.learnt).toEqual([...words.learnt, "▁fahi"]);
    expect(child.encode("manu")).toEqual([UNKNOWN_ID]);
  });
});

const linesOver = (letters) =>
  fc.array(fc.string({ unit: fc.constantFrom(...letters), maxLength: 30 }), { maxLength: 15 });

test("a subset cuts its text as the whole vocabulary does", () => {
  const learners = fc.constantFrom(learnTokenizer, learnWholeWords);
  fc.assert(
    fc.property(linesOver("abxy, "), linesOver("aab, <>é"), learners, (sources, targets, learn) => {
      const joint = learn(textsOf([...sources, ...targets.slice(1)]), 400, { tags: ["<>", "<x>"] });
      const target = subsetOf(
        joint,
        targets.flatMap((line) => joint.encode(line)),
      );
      for (const line of targets) expect(cut(target, line)).toBe(cut(joint, line));
      expect(joint.learnt).toEqual(expect.arrayContaining([...target.learnt]));
      expect(target.learnt.join("")).not.toMatch(/[xy]/);
    }),
    { numRuns: 60 },
  );
});

test("a child's new merges leave the parent's ids and text as they are", () => {
  fc.assert(
    fc.property(linesOver("abc "), linesOver("abжю "), fc.nat(20), (own, childs, room) => {
      const parent = learnTokenizer(textsOf([...own, "abc"]), 300);
      const child = learnMore(parent, countWords(childs), room);
      const extended = parent.extend(childs.join(""));
      expect(child.learnt.slice(0, extended.learnt.length)).toEqual(extended.learnt);
      expect(child.size).toBeLessThanOrEqual(extended.size + room);
      for (const line of own) expect(child.encode(line)).toEqual(parent.encode(line));
      for (const line of childs) expect(child.decode(child.encode(line))).toBe(line);
    }),
    { numRuns: 40 },
  );
});

test("a child in another script reads words, not letters", () => {
  const child = learnMore(plain, countWords(["кошка спит", "кошка ест", "кошка the"]), 100);
  expect(cut(reloaded(child), "кошка the")).toBe("▁кошка|▁the");
});
