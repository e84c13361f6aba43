import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scoreLinks } from "../../bench/link-scores.ts";
import { testArticles } from "../../bench/textberg.ts";
import { alignDocuments } from "../../datasets/documents/align-documents.ts";
import { Band, diagonal } from "../../datasets/sentence-alignment/band.ts";
import { isPair } from "../../datasets/sentence-alignment/side.ts";
import { stemOf } from "../../datasets/sentence-alignment/spelling.ts";
import { warpSentences } from "../../datasets/sentence-alignment/warp.ts";
import { madeUpPairs } from "../support/made-up-pairs.ts";

async function alignLines(source, target, method = "lexical", knowledge = {}) {
  const pair = { source: source.join("\n"), target: target.join("\n") };
  return (await alignDocuments([pair], { method, presplit: true }, knowledge))[0];
}
const sideOf = (rows, side) => rows.map((row) => row[side]);
const placeOf = (link) => [link.sourceStart, link.sourceEnd, link.targetStart, link.targetEnd];

test.each(["lexical", "dtw"])("with %s, every sentence of any two texts is in one link, in order", async (method) => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom(..."abc 1.;?་中"), maxLength: 40, size: "max" }), {
    maxLength: 25,
    size: "max",
  });
  const property = fc.asyncProperty(lines, lines, async (sourceLines, targetLines) => {
    const { links, source, target } = await alignLines(sourceLines, targetLines, method);
    let reached = [0, 0];
    for (const link of links) {
      expect([link.sourceStart, link.targetStart]).toEqual(reached);
      expect(link.confidence >= 0 && link.confidence <= 1).toBe(true);
      reached = [link.sourceEnd, link.targetEnd];
    }
    expect(reached).toEqual([source.length, target.length]);
  });
  await fc.assert(property, { numRuns: 60 });
});

test("sentences that were joined, divided or left out are found", async () => {
  const rows = madeUpPairs(200);
  const [source, target] = [sideOf(rows, 0), sideOf(rows, 1)];
  target.splice(150, 1);
  source.splice(100, 3, source.slice(100, 103).join(" "));
  target.splice(50, 2, target.slice(50, 52).join(" "));
  const { links } = await alignLines(source, target);
  const others = links.map(placeOf).filter(([a, b, c, d]) => b - a !== 1 || d - c !== 1);
  expect(others).toEqual([
    [50, 52, 50, 51],
    [100, 101, 99, 102],
    [148, 149, 149, 149],
  ]);
});

test("a missing chapter does not derail the rest, though the languages share no letter", async () => {
  const rows = madeUpPairs(2400);
  const { links } = await alignLines(sideOf(rows, 0), sideOf(rows.toSpliced(700, 600), 1));
  const right = links
    .filter(isPair)
    .filter(({ sourceStart, targetStart }) => sourceStart === targetStart + (targetStart < 700 ? 0 : 600));
  expect(right.length).toBeGreaterThan(1790);
});

test.each([40, 400])("unrelated documents of %i sentences get no links", async (count) => {
  const rows = madeUpPairs(2 * count);
  const { links, isUnrelated } = await alignLines(sideOf(rows.slice(0, count), 0), sideOf(rows.slice(count), 1));
  expect([isUnrelated, links.filter(isPair)]).toEqual([true, []]);
});

test("a dictionary settles what lengths cannot", async () => {
  const rows = madeUpPairs(12, { words: 8 });
  const entries = rows.flatMap(([source, target]) => {
    const targets = target.slice(0, -1).split(" ");
    return source
      .slice(0, -1)
      .split(" ")
      .map((word, index) => ({ source: word, target: targets[index] }));
  });
  const omitted = async (knowledge) => {
    const { links } = await alignLines(sideOf(rows, 0), sideOf(rows.toSpliced(5, 1), 1), "lexical", knowledge);
    return links.filter((link) => !isPair(link) && link.confidence > 0.9).map(({ sourceStart }) => sourceStart);
  };
  expect([await omitted({}), await omitted({ entries })]).toEqual([[], [5]]);
});

test("a band holds a number of nodes that is linear in its path", () => {
  const property = fc.property(fc.nat(3000), fc.nat(3000), (rows, columns) => {
    expect(new Band(diagonal(rows, columns), 5).size).toBeLessThanOrEqual(14 * (rows + columns + 1));
  });
  fc.assert(property, { numRuns: 30 });
});

test("time warping pairs a long series with itself", () => {
  const sentences = sideOf(madeUpPairs(2500), 0).map((text) => ({ text }));
  expect(warpSentences(sentences, sentences).filter(({ confidence }) => confidence === 1)).toHaveLength(2500);
});

test.each([
  ["Expédition", "expedition"],
  ["१९५६", "1956"],
  ["8839,8", "8839.8"],
  ["«", "”"],
  ["؟", "?"],
])("%s and %s are one word", (a, b) => {
  expect(stemOf(a)).toBe(stemOf(b));
});

test("omissions count in precision and not in recall", () => {
  const links = (...all) => all.map(([source, target]) => ({ source, target }));
  const gold = links([[0], [0]], [[1, 2], [1]], [[], [2]]);
  const { strict, lax } = scoreLinks([{ gold, found: links([[0], [0]], [[1], [1]], [[2], []], [[], [2]]) }]);
  expect([strict.precision, strict.recall, lax.precision, lax.recall]).toEqual([2 / 4, 1 / 2, 3 / 4, 1]);
});

// The articles are not part of Kunar, so the test exists only where KUNAR_DATA names their folder.
if (process.env.KUNAR_DATA) {
  test("strict F1 on Text+Berg is at least 0.9", async () => {
    const documents = [];
    for (const { files, gold } of testArticles(process.env.KUNAR_DATA)) {
      const { links } = await alignLines(...files.map((file) => [readFileSync(file, "utf8")]));
      const range = (start, end) => Array.from({ length: end - start }, (_, index) => start + index);
      const found = links.map(placeOf).map(([a, b, c, d]) => ({ source: range(a, b), target: range(c, d) }));
      documents.push({ gold, found });
    }
    expect(scoreLinks(documents).strict.f1).toBeGreaterThan(0.9);
  });
}
