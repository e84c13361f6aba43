import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bleu } from "../../metrics/bleu.ts";
import { chooseTokenizer } from "../../metrics/choose-tokenizer.ts";
import { chrf } from "../../metrics/chrf.ts";
import { bySentence, corpusScore, segmentStatistics, signatureOf, sumStatistics } from "../../metrics/metric.ts";
import { countMatches } from "../../metrics/ngrams.ts";
import { ter, terTokenizerFor } from "../../metrics/ter.ts";
import written from "./sacrebleu.json" with { type: "json" };
import generated from "./sacrebleu-generated.json" with { type: "json" };

const metricNamed = (name, lowercase) =>
  ({
    chrf: chrf({ lowercase }),
    "chrf++": chrf({ lowercase, wordOrder: 2 }),
    ter: ter(),
    "ter-asian": ter({ tokenizer: "asian" }),
  })[name] ?? bleu({ tokenizer: name, lowercase });

test.each([...written.cases, ...generated.cases])("equals sacreBLEU on $name", (recorded) => {
  const { hypotheses, references, lowercase, scores } = recorded;
  for (const [name, expected] of Object.entries(scores)) {
    const metric = metricNamed(name, lowercase);
    const sentences = segmentStatistics(metric, hypotheses, references).map((own) => bySentence(metric).score(own));
    expect([corpusScore(metric, hypotheses, references), ...sentences], name).toEqual(
      expected.map((score) => expect.closeTo(score, 5)),
    );
  }
});

test.each([
  ["bo", "intl", "ང་སང་ཉིན་ཁྲོམ་ལ་འགྲོ་གི་ཡིན།"],
  ["bod_Tibt", "intl", "ང་སང་ཉིན་ཁྲོམ་ལ་འགྲོ་གི་ཡིན།"],
  ["zh", "zh", "我们明天去山上。"],
  ["zh_TW", "zh", "我們明天用 iPhone 拍山。"],
  ["ja", "char", "明日は山へ行きます"],
  ["th", "char", "พรุ่งนี้ไปตลาด"],
  ["en-US", "13a", "We go up 山 tomorrow."],
  ["unlisted-1", "13a", "We go up tomorrow."],
])("%s is cut by %s, whether or not its language is known", (language, tokenizer, sentence) => {
  expect(chooseTokenizer(language, [])).toEqual({ tokenizer });
  for (const unknown of [undefined, "qaa"]) {
    const note = tokenizer === "13a" ? undefined : expect.stringContaining(`"${tokenizer}"`);
    expect(chooseTokenizer(unknown, [sentence])).toEqual({ tokenizer, note });
  }
  expect(corpusScore(bleu({ tokenizer }), [sentence], [[sentence]])).toBe(100);
  const nearly = corpusScore(ter({ tokenizer: terTokenizerFor(tokenizer) }), [sentence.slice(1)], [[sentence]]);
  expect(nearly).toBeGreaterThan(0);
  expect(nearly).toBeLessThanOrEqual(25);
});

test.each([
  [bleu({ tokenizer: "char", lowercase: true }), "case:lc|eff:no|tok:char|smooth:exp"],
  [bySentence(bleu()), "case:mixed|eff:yes|tok:13a|smooth:exp"],
  [chrf({ wordOrder: 2 }), "case:mixed|eff:yes|nc:6|nw:2|space:no"],
  [ter(), "case:lc|tok:tercom|norm:no|punct:yes|asian:no"],
  [ter({ tokenizer: "asian" }), "case:lc|tok:tercom|norm:yes|punct:yes|asian:yes"],
])("signature %# is sacreBLEU's", (metric, settings) => {
  expect(signatureOf(metric, 2)).toBe(`nrefs:2|${settings}|version:${written.version}`);
});

describe.each([bleu(), chrf(), chrf({ wordOrder: 2 }), ter()])("$name", (metric) => {
  test("refuses unequal counts and missing references", () => {
    expect(() => corpusScore(metric, ["a", "b"], [["a"]])).toThrow("There are 2 translations, but references for 1.");
    expect(() => corpusScore(metric, ["a"], [[]])).toThrow("Segment 1 has no reference.");
  });

  test("scores no segments as 0", () => {
    expect(corpusScore(metric, [], [])).toBe(0);
  });

  test("lies within its range, in whatever order the statistics are summed", () => {
    const sentence = fc.string({ unit: fc.constantFrom("a ", "b ", "c", ".", "😀"), maxLength: 20 });
    fc.assert(
      fc.property(fc.array(fc.tuple(sentence, sentence), { minLength: 1 }), (pairs) => {
        const hypotheses = pairs.map(([hypothesis]) => hypothesis);
        const references = pairs.map(([, reference]) => [reference]);
        const score = corpusScore(metric, hypotheses, references);
        expect(score).toBeGreaterThanOrEqual(0);
        expect(score).toBeLessThanOrEqual(metric.highest);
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
