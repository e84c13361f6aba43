import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bleu } from "../../metrics/bleu.ts";
import { chrf } from "../../metrics/chrf.ts";
import { corpusScore, segmentStatistics, sumStatistics } from "../../metrics/metric.ts";
import { countMatches } from "../../metrics/ngrams.ts";
import sacrebleu from "./sacrebleu.json" with { type: "json" };

test.each(sacrebleu.cases)("equals sacreBLEU on $name", ({ hypotheses, references, lowercase, scores }) => {
  for (const [name, expected] of Object.entries(scores)) {
    const metric = name === "chrf" ? chrf({ lowercase }) : bleu({ tokenizer: name, lowercase });
    expect(corpusScore(metric, hypotheses, references), name).toBeCloseTo(expected, 5);
  }
});

test.each([
  ["bo", "intl", "ང་སང་ཉིན་ཁྲོམ་ལ་འགྲོ་གི་ཡིན།"],
  ["bod_Tibt", "intl", "ང་སང་ཉིན་ཁྲོམ་ལ་འགྲོ་གི་ཡིན།"],
  ["zh", "zh", "我们明天去山上。"],
  ["zh_TW", "zh", "我們明天去山上。"],
  ["ja", "char", "あしたやまへいきます"],
  ["th", "char", "พรุ่งนี้ไปตลาด"],
  ["en-US", "13a", "We go up tomorrow."],
  ["unlisted-1", "13a", "We go up tomorrow."],
])("%s is tokenised by %s, and scores 100 against itself", (language, tokenizer, sentence) => {
  expect(bleu({ language }).signature).toContain(`tok:${tokenizer}|`);
  expect(corpusScore(bleu({ language }), [sentence], [[sentence]])).toBe(100);
});

test("a signature names the settings, and a chosen tokeniser wins over the language", () => {
  expect(bleu({ language: "zh", tokenizer: "char", lowercase: true }).signature).toBe(
    "case:lc|eff:no|tok:char|smooth:exp",
  );
  expect(chrf().signature).toBe("case:mixed|eff:yes|nc:6|nw:0|space:no");
});

describe.each([bleu(), chrf()])("$name", (metric) => {
  test("refuses unequal counts and missing references", () => {
    expect(() => corpusScore(metric, ["a", "b"], [["a"]])).toThrow("There are 2 translations, but references for 1.");
    expect(() => corpusScore(metric, ["a"], [[]])).toThrow("Segment 1 has no reference.");
  });

  test("scores no segments as 0", () => {
    expect(corpusScore(metric, [], [])).toBe(0);
  });

  test("lies between 0 and 100, in whatever order the statistics are summed", () => {
    const sentence = fc.string({ unit: fc.constantFrom("a ", "b ", "c", ".", "😀"), maxLength: 20 });
    fc.assert(
      fc.property(fc.array(fc.tuple(sentence, sentence), { minLength: 1 }), (pairs) => {
        const hypotheses = pairs.map(([hypothesis]) => hypothesis);
        const references = pairs.map(([, reference]) => [reference]);
        const score = corpusScore(metric, hypotheses, references);
        expect(score).toBeGreaterThanOrEqual(0);
        expect(score).toBeLessThanOrEqual(100);
        expect(metric.score(sumStatistics(segmentStatistics(metric, hypotheses, references).reverse()))).toBe(score);
      }),
    );
  });
});

test("n-gram matches equal a plain count", () => {
  const ngrams = (symbols, order) => symbols.slice(order - 1).map((_, at) => symbols.slice(at, at + order).join());
  const occurrences = (symbols, order, ngram) => ngrams(symbols, order).filter((other) => other === ngram).length;
  const symbols = fc.array(fc.nat(2), { maxLength: 40, size: "max" });
  fc.assert(
    fc.property(symbols, fc.array(symbols, { minLength: 1, maxLength: 3 }), (hypothesis, references) => {
      const expected = [1, 2, 3, 4].map((order) =>
        [...new Set(ngrams(hypothesis, order))].reduce((sum, ngram) => {
          const allowed = Math.max(...references.map((reference) => occurrences(reference, order, ngram)));
          return sum + Math.min(occurrences(hypothesis, order, ngram), allowed);
        }, 0),
      );
      expect(countMatches(hypothesis, references, 4)).toEqual(expected);
    }),
  );
});
