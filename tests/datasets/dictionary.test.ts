import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { writeTranslations } from "../../activities/steps/baseline-files.ts";
import { coverageStep } from "../../activities/steps/coverage.ts";
import { dictionaryStep } from "../../activities/steps/dictionary.ts";
import { entriesStep, invertStep, mergeStep, sensesStep } from "../../activities/steps/dictionary-edits.ts";
import { induceStep } from "../../activities/steps/induce.ts";
import { glossesStep, pivotStep } from "../../activities/steps/pivot.ts";
import { rawRow, readAllRows } from "../../datasets/corpus.ts";
import { CoverageCounter } from "../../datasets/dictionary/coverage.ts";
import { readEntries } from "../../datasets/dictionary/entries.ts";
import { EntryList } from "../../datasets/dictionary/entry-list.ts";
import { findDictionaryFiles } from "../../datasets/dictionary/files.ts";
import { senseSplitter } from "../../datasets/dictionary/senses.ts";
import { normalizeWordClass } from "../../datasets/dictionary/word-class.ts";
import { findCorpusFiles } from "../../datasets/find-files.ts";
import { dictionarySchema } from "../../plan/steps/dictionaries.ts";
import { induceSchema } from "../../plan/steps/dictionary-and-text.ts";
import { seededRandom, shuffle } from "../../tensor/random.ts";
import { TermFinder, termKey } from "../../text/terms.ts";
import { placedWords } from "../../text/words.ts";
import { store } from "../support/files.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";

const languages = { source: "tet", target: "en" };
const lift = readFileSync(join(import.meta.dirname, "../fixtures/dictionaries/words.lift"), "utf8");

async function made(step, given) {
  const { summary, output } = await runStep(step, { options: languages, ...given });
  const entries = (await readEntries(output("dictionary"))).map((entry) => Object.values(entry).join("|"));
  const dropped = await allRows(output("dropped"), ["reason", "origin"]);
  return {
    summary,
    entries,
    dropped: dropped.map(({ reason, origin }) => `${reason} ${origin}`),
    folder: output("dictionary"),
  };
}

const settings = (options) => ({ paths: [], ...dictionarySchema.parse({ ...languages, ...options }) });
const fromFiles = (contents, options) => made(dictionaryStep, { files: store(contents), options: settings(options) });
const written = async (...entries) =>
  (await made(dictionaryStep, { options: { ...settings(), entries: entries.map((entry) => entry.split("|")) } }))
    .folder;

describe("reading", () => {
  it.each([
    ["a.tsv", "Headword\tPart of speech\tGloss\numa\tN.\thouse\n", {}],
    ["a.csv", "My words\n\nEnglish gloss;POS;word\nhouse;NOUN;uma\n", {}],
    ["a.csv", "en,tet,kind\nhouse,uma,n\n", { wordClassColumn: "kind" }],
    ["a.csv", "Tetun,English,pos\numa,house,n\n", { source: "qtt" }],
    ["a.tsv", "uma\thouse\tn\n", { wordClassColumn: 3 }],
    ["a.tsv", "lemma\tclass\tmeaning\numa\tn\thouse\n", { sourceColumn: 1, targetColumn: 3, wordClassColumn: 2 }],
  ])("finds a table's three columns, case %#", async (name, text, options) => {
    expect((await fromFiles({ [name]: text }, options)).entries).toEqual(["uma|house|noun"]);
  });

  it("does not take a first entry for a header", async () => {
    expect((await fromFiles({ "a.tsv": "liafuan\tword\numa\thouse\n" })).entries).toEqual([
      "liafuan|word",
      "uma|house",
    ]);
  });

  it("takes a cell's lines as senses", async () => {
    expect((await fromFiles({ "a.csv": 'tet,en\numa,"house\r\nhome"\n' })).entries).toEqual(["uma|house", "uma|home"]);
  });

  it("names a column that is missing", async () => {
    const reading = fromFiles({ "a.csv": "tet,en\numa,house\n" }, { wordClassColumn: "kind" });
    await expect(reading).rejects.toThrow('no column for "kind"');
  });

  it("divides senses, normalises, and keeps what it drops", async () => {
    const rows = [
      "uma\thouse; home (a; b)\t",
      "Uma \tHouse\tn",
      "bee\t\t",
      "ai\t1. tree 2. wood, timber\t",
      "ཆུ།\twater\t",
    ];
    const table = {
      "a.tsv": ["tet\ten\tpos", ...rows, `x\t${"y".repeat(301)}\t`, `x\t${"y;".repeat(201)}\t`].join("\n"),
    };
    const { entries, dropped, summary } = await fromFiles(table);
    expect(entries).toEqual(["uma|house|noun", "uma|home (a; b)", "ai|tree", "ai|wood, timber", "ཆུ|water"]);
    expect(dropped).toEqual(["duplicate a.tsv:3", "empty a.tsv:4", "too-long a.tsv:7", "too-many-senses a.tsv:8"]);
    expect(summary.text).toContain("a comma or slash is in 1 entry");
    expect((await fromFiles(table, { separators: [";", ","] })).entries).toContain("ai|timber");
    expect((await fromFiles(table, { separators: [] })).entries).toContain("uma|house; home (a; b)");
  });

  it("gives each word class one name", () => {
    const nouns = ["n", "N.", "Noun", "NOUN", "n.f.", "Proper Noun", "verbal noun", "PROPN", "名词"];
    expect(new Set(nouns.map(normalizeWordClass))).toEqual(new Set(["noun"]));
    const others = ["Pronoun", "v.t.", "Adj", "Ideophone", "noun class prefix", "-"];
    expect(others.map(normalizeWordClass)).toEqual([
      "pronoun",
      "verb",
      "adjective",
      "ideophone",
      "noun class prefix",
      undefined,
    ]);
  });

  it("reads LIFT's senses in either direction", async () => {
    const { entries, dropped } = await fromFiles({ "a.lift": lift });
    expect(entries).toEqual(["uma|house|noun", "uma|home|noun", "uma|a clan|noun", "sai|go out|verb"]);
    expect(dropped).toEqual(["affix a.lift:24", "empty a.lift:29", "deleted a.lift:33"]);
    expect((await fromFiles({ "a.xml": lift }, { source: "pt", target: "tet" })).entries).toEqual(["casa|uma|noun"]);
    expect((await fromFiles({ "a.lift": lift }, { prefer: "definition" })).entries[0]).toBe(
      "uma|a place to live in|noun",
    );
    await expect(fromFiles({ "a.lift": lift }, { target: "de" })).rejects.toThrow('of its senses "en", "pt"');
  });

  it("finds the LIFT file in an export's folder, which `read` leaves alone", async () => {
    const folder = temporaryFolder();
    for (const name of ["a.lift", "a.lift-ranges"]) writeFileSync(join(folder, name), lift);
    expect(await findDictionaryFiles({ ...settings(), paths: [folder] })).toMatchObject([
      { path: join(folder, "a.lift") },
    ]);
    await expect(findCorpusFiles({ ...languages, paths: [join(folder, "a.lift")] })).rejects.toThrow("dictionary()");
  });
});

describe("making one out of others", () => {
  it("counts each source through single senses and nested merges", async () => {
    const first = await made(sensesStep, {
      inputs: { dictionary: await written("uma|house", "Uma|home", "bee|water") },
    });
    expect(first.dropped).toEqual(["several-senses entries:1", "several-senses entries:2"]);
    const second = await made(invertStep, { inputs: { dictionary: await written("water|bee|n", "tree|ai") } });
    const merge = (names, dictionaries) => made(mergeStep, { options: { names }, inputs: { dictionaries } });
    const both = await merge(["a", "b"], [first.folder, second.folder]);
    const { entries, summary } = await merge(["both", "c"], [both.folder, await makeCorpus([["ai", "tree"]])]);
    expect(entries).toEqual(["bee|water|noun", "ai|tree"]);
    expect(both.summary.byCorpus).toEqual({
      a: { total: 3, before: 1, after: 1 },
      b: { total: 2, before: 2, after: 1 },
    });
    expect(summary.text).toBe("2 entries (dropped duplicate: 1): a 1 of 3, b 1 of 2, c 0 of 1");
  });

  it("pivots through a dictionary, within a word class", async () => {
    const dictionary = await written("bee|Water|n", "rega|water|v", "ai|tree", "sai|exit|v");
    const through = await written("water|água|n", "water|regar|v", "exit|saída|n");
    const { entries, dropped } = await made(pivotStep, { inputs: { dictionary, through } });
    expect(entries).toEqual(["bee|água|noun", "rega|regar|verb"]);
    expect(dropped).toEqual(["no-translation entries:3", "other-word-class entries:4"]);
  });

  it("pivots through a system, which sees each gloss once", async () => {
    const dictionary = await written("bee|water", "wee|water", "ai|tree");
    const glosses = (await runStep(glossesStep, { inputs: { dictionary } })).output("corpus");
    expect(await readAllRows([glosses], ["originalSource"])).toEqual([
      { originalSource: "water" },
      { originalSource: "tree" },
    ]);
    const translations = temporaryFolder();
    await writeTranslations(translations, ["water", "tree"], ["água .", ""]);
    const { entries, dropped } = await made(pivotStep, { inputs: { dictionary, glosses, translations } });
    expect([entries, dropped]).toEqual([["bee|água", "wee|água"], ["empty entries:3"]]);
  });

  it("makes one pair of each sense", async () => {
    const { output } = await runStep(entriesStep, { inputs: { dictionary: await written("uma|house; home") } });
    expect((await allRows(output("corpus"))).map(({ originalTarget }) => originalTarget)).toEqual(["house", "home"]);
  });
});

describe("inducing", () => {
  // "Bank" is "bank" three times in five, and otherwise "bench".
  const random = seededRandom(3);
  const letters = [..."abcdefghijklmnop"];
  const pairs = Array.from({ length: 300 }, (_, row) => {
    const words = shuffle([...letters], random).slice(0, 4);
    const last = row === 0 ? ["Einmal", "once"] : row % 3 > 0 ? ["7", "7"] : ["Bank", row % 5 < 3 ? "bank" : "bench"];
    const [source, target] = [
      `${words.join(" ")} ${last[0]}.`,
      `${words.map((word) => word + word).join(" ")} ${last[1]}.`,
    ];
    return { ...rawRow(source, target, "made"), source: "working text" };
  });
  const induce = async (options) =>
    made(induceStep, { options: induceSchema.parse(options), inputs: { pairs: await makeCorpus(pairs) } });

  it("finds the likeliest translations in the original text, without numbers and punctuation", async () => {
    const { entries } = await induce({});
    expect(entries.toSorted()).toEqual(["Bank|bank", ...letters.map((word) => `${word}|${word}${word}`)]);
  });

  it("keeps to its thresholds, and draws by its seed", async () => {
    const banks = async (options) => (await induce(options)).entries.filter((entry) => entry.startsWith("Bank"));
    expect(await banks({ choose: "all" })).toEqual(["Bank|bank", "Bank|bench"]);
    expect(await banks({ choose: "all", threshold: 0.5 })).toEqual(["Bank|bank"]);
    expect((await induce({ minCount: 1 })).entries).toContain("Einmal|once");
    const draws = await Promise.all([1, 1, 2, 3, 4, 5, 6].map((seed) => banks({ choose: "random", seed })));
    expect(draws[0]).toEqual(draws[1]);
    expect(new Set(draws.map(String))).toEqual(new Set(["Bank|bank", "Bank|bench"]));
    await expect(induce({ minCount: 1000 })).rejects.toThrow("no entry is left");
  });
});

describe("coverage", () => {
  it("counts tokens and types, and lists what is missing", async () => {
    const sides = [{ language: "en", ofText: "target", ofDictionary: "target" }];
    const texts = await makeCorpus([["", "The ice cream, the cream, THE house."]]);
    const inputs = { dictionary: await written("a|ice cream", "b|house"), texts };
    const { summary, output } = await runStep(coverageStep, { options: { parts: [""], sides }, inputs });
    expect(summary.coverage).toEqual({ en: { tokens: 7, coveredTokens: 3, types: 4, coveredTypes: 3 } });
    expect(await allRows(join(output("missing"), "missing.parquet"), ["word", "count"])).toEqual([
      { word: "the", count: 3 },
    ]);
  });

  it("takes no part of a segmented word for a term", () => {
    const counter = new CoverageCounter(
      new TermFinder([
        ["菩", 1],
        ["ཆུ་བོ", 1],
      ]),
      () => ["菩薩", " ཆུ་བོ་", "།"],
    );
    counter.add("菩薩 ཆུ་བོ་།");
    expect([counter.totals.tokens, counter.missing]).toEqual([2, [{ word: "菩薩", count: 1 }]]);
  });
});

describe("properties", () => {
  const term = fc.string({ unit: fc.constantFrom(..."aAb é\u0301\u00a0\u00ad水ཀ་།-;()"), maxLength: 5 });
  const listOf = (pairs) => {
    const list = new EntryList();
    for (const [source, target] of pairs) list.add(rawRow(source, target, ""));
    return list;
  };

  it("every entry is kept or dropped, none twice, and a second pass changes nothing", () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(term, term), { maxLength: 40 }), (pairs) => {
        const { entries, dropped } = listOf(pairs);
        expect(entries.length + dropped.length).toBe(pairs.length);
        const kept = entries.map(({ source, target }) => [source, target]);
        expect(new Set(kept.map((pair) => JSON.stringify(pair.map(termKey)))).size).toBe(kept.length);
        expect(listOf(kept).entries.map(({ source, target }) => [source, target])).toEqual(kept);
      }),
    );
  });

  it("dividing senses loses only separators and spaces", () => {
    const bare = (text) => text.replace(/[;\s]/g, "");
    fc.assert(fc.property(term, term, (a, b) => bare(senseSplitter([";"])(`${a};${b}`).join("")) === bare(a + b)));
  });

  it("a text's own words cover all of it", () => {
    fc.assert(
      fc.property(fc.array(term), (terms) => {
        const text = listOf(terms.map((word) => [word, "x"]))
          .entries.map(({ source }) => source)
          .join(" ");
        const counter = new CoverageCounter(new TermFinder(placedWords(text).map(({ word }) => [word, 1])));
        counter.add(text);
        expect(counter.totals.coveredTokens).toBe(counter.totals.tokens);
      }),
    );
  });
});
