import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { chooseStep } from "../../activities/steps/choose-terms.ts";
import { contrastStep } from "../../activities/steps/contrast.ts";
import { replaceStep } from "../../activities/steps/replace-terms.ts";
import { terminologyStep } from "../../activities/steps/terminology.ts";
import { translationColumns } from "../../activities/steps/translation-columns.ts";
import { twinsStep } from "../../activities/steps/twins.ts";
import { withholdStep } from "../../activities/steps/withhold.ts";
import { termBlocks } from "../../cli/term-table.ts";
import { droppedColumns, partName, rawRow } from "../../datasets/corpus.ts";
import { readEntries, writeEntries } from "../../datasets/dictionary/entries.ts";
import { pairScoreColumns } from "../../datasets/pair-scores.ts";
import { writeTable } from "../../datasets/parquet.ts";
import { varietyWriter } from "../../evaluation/baselines/replace-terms.ts";
import { Glossary } from "../../evaluation/terms/glossary.ts";
import { TermList } from "../../evaluation/terms/term-list.ts";
import { reasonNotRun } from "../../evaluation/translations.ts";
import { helvetisms } from "../../experiments/helvetisms.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";

const entriesOf = (pairs) => pairs.map(([source, target]) => rawRow(source, target, "list"));
const flipped = (pairs) => pairs.map((pair) => pair.toReversed());

async function dictionaryOf(pairs) {
  const folder = temporaryFolder();
  await writeEntries(folder, entriesOf(pairs));
  return folder;
}

async function tableOf(columns, rows) {
  const folder = temporaryFolder();
  await writeTable(join(folder, partName(0)), columns, rows);
  return folder;
}

const translated = (texts) =>
  tableOf(
    translationColumns,
    texts.map((translation) => ({ source: "", translation })),
  );
const scored = (values) =>
  tableOf(
    pairScoreColumns,
    values.map((logProbability) => ({ logProbability, pieces: 5 })),
  );

const swiss = [
  ["innert", "innerhalb"],
  ["Velo", "Fahrrad"],
  ["Velo", "Rad"],
  ["Trottoir", "Bürgersteig"],
  ["Trottoir", "Fußweg"],
];

test.each([
  ["Innerhalb eines Tages, innerhalb.", "Innert eines Tages, innert."],
  ["FAHRRAD, Rad und fahrrad", "VELO, Velo und velo"],
  ["Ein Fahrradweg ist kein Fußweg.", "Ein Fahrradweg ist kein Trottoir."],
  ["Die Straße $& ist groß", "Die Strasse $& ist gross"],
])("the rules turn %j into %j", (text, expected) => {
  expect(varietyWriter(entriesOf(swiss), { ß: "ss" })(text)).toBe(expected);
});

test("letters are text, replaced in one pass and the longest first", () => {
  expect(varietyWriter([], { a: "b", b: "a", ".": "$&", ab: "-" })("ab ba.")).toBe("- ab$&");
});

test("a twin has no variety term, and swapping it back returns the text", () => {
  const list = new TermList(entriesOf([swiss[0], swiss[1], ["zuhanden von", "für"]]));
  const word = fc.constantFrom("innert", "Innert", "INNERT", "Velo", "velo", "zuhanden von", "Velos", "und", "日");
  const texts = fc.array(fc.tuple(word, fc.constantFrom(" ", ", ", "-", "\n"))).map((parts) => parts.flat().join(""));
  fc.assert(
    fc.property(texts, (text) => {
      const twin = list.swap(text, "variety");
      expect(list.find(twin, "variety")).toEqual([]);
      expect(list.swap(twin, "standard")).toBe(text);
    }),
  );
});

test("the Helvetisms are spelt the Swiss way, and no word is on both sides", () => {
  const standard = new Set(helvetisms.map(([, word]) => word.toLowerCase()));
  expect(helvetisms.filter(([word]) => word.includes("ß") || standard.has(word.toLowerCase()))).toEqual([]);
  expect(helvetisms).toContainEqual(["allfälligen", "eventuellen"]);
  expect(helvetisms.flat().join()).not.toContain("undefined");
});

test("replace rewrites translations, and passes on that a system was not run", async () => {
  const dictionary = await dictionaryOf(swiss);
  const replace = (translations) =>
    runStep(replaceStep, { options: { letters: {} }, inputs: { translations, dictionary } });
  const { summary, output } = await replace(await translated(["Ein Rad.", "Nichts."]));
  expect(summary.text).toBe("1 of 2 translations changed");
  expect(await allRows(output("translations"), ["translation"])).toEqual([
    { translation: "Ein Velo." },
    { translation: "Nichts." },
  ]);

  const absent = temporaryFolder();
  writeFileSync(join(absent, "not-run.txt"), "no endpoint\n");
  expect(reasonNotRun((await replace(absent)).output("translations"))).toBe("no endpoint");
});

const laws = [
  ["dans un mois", "Innert eines Monats, innert Tagen"],
  ["rien", "Nichts auf der Strasse"],
  ["le vélo sur le trottoir", "Das Velo auf dem Trottoir"],
  ["un vélo", "Ein Velo"],
];

async function mine(seenIn = [], rows = laws) {
  const inputs = { corpus: await makeCorpus(rows), dictionary: await dictionaryOf(swiss), seenIn };
  return { inputs, ...(await runStep(twinsStep, { options: { sides: seenIn.map(() => "target") }, inputs })) };
}

test("twins keeps the terms that the training targets have more than once", async () => {
  const targets = async ({ output }, twin) => (await allRows(output(twin))).map((row) => row.originalTarget);
  expect(await targets(await mine(), "standard")).toEqual([
    "Innerhalb eines Monats, innerhalb Tagen",
    "Das Fahrrad auf dem Bürgersteig",
    "Ein Fahrrad",
  ]);
  const training = await makeCorpus([
    ["trottoir trottoir", "Velo, Trottoir"],
    ["b", "Velo"],
  ]);
  const common = await mine([training]);
  expect(common.summary.text).toBe("1 term in 2 of 4 rows; 2 more too rare in training");
  expect(await targets(common, "variety")).toEqual(["Das Velo auf dem Trottoir", "Ein Velo"]);
  expect(await targets(common, "standard")).toEqual(["Das Fahrrad auf dem Trottoir", "Ein Fahrrad"]);
  await expect(mine([], [laws[1]])).rejects.toThrow("no reference holds a listed term");
});

async function contrast(seen) {
  const { inputs, output } = await mine();
  const texts = [
    ["innert", "Strasse", "Velo oder Rad, Fußweg", "Auto"],
    ["innerhalb", "große Straße", "Rad, Trottoir", "Fahrrad"],
  ];
  return runStep(contrastStep, {
    options: { systems: ["ch", "de"], testSets: [{ name: "law" }], letters: ["ß"] },
    inputs: {
      tests: inputs.corpus,
      dictionary: inputs.dictionary,
      cases: output("cases"),
      translations: await Promise.all(texts.map(translated)),
      "seen.0": await makeCorpus([seen]),
      "seen.1": await makeCorpus([["autre", "Anderes"]]),
      "variety.0": await scored([-1, -2, -3]),
      "standard.0": await scored([-2, -2, -4]),
    },
  });
}

test("contrast counts terms, likelier twins and letters", async () => {
  const { summary, output } = await contrast(["autre", "Anderes"]);
  expect(summary.scores.map(({ counts }) => counts)).toEqual([
    { variety: 2, standard: 1, neither: 1, preferred: 2, "letter ß": 1 },
    { variety: 1, standard: 3, neither: 0, "letter ß": 2 },
  ]);
  expect(termBlocks({ name: "contrast", kind: "contrast", ...summary })[0]).toEqual([
    "contrast on law: 3 different terms in 3 of 4 test rows",
    "System  Variety term  Standard term   Neither  Variety twin likelier              ß",
    "                of 4           of 4      of 4                   of 3  references: 0",
    "ch          2  (50%)       1  (25%)  1  (25%)               2  (67%)              1",
    "de          1  (25%)       3  (75%)  0   (0%)                      -              2",
  ]);
  expect(await allRows(output("terms"), ["term", "system", "cases", "variety", "neither"])).toContainEqual({
    ...{ term: "Velo", system: "ch", cases: 2, variety: 1, neither: 1 },
  });
  const sentences = await allRows(output("sentences"), ["row", "outcome", "standardLogProbability"]);
  expect(sentences[3]).toEqual({ row: 3, outcome: "neither", standardLogProbability: -4 });
});

test("a row that one system saw is left out for all", async () => {
  const { summary } = await contrast(laws[2]);
  expect(summary.measures.map(({ of }) => of)).toEqual([2, 2, 2, 2, undefined]);
  expect(summary.scores[0].counts).toEqual({ variety: 1, standard: 0, neither: 1, preferred: 2, "letter ß": 0 });
  expect(summary.notes).toEqual([expect.stringContaining("1 of the 4 rows of law")]);
});

const [ananda, buddha, conch] = [
  ["ཀུན་དགའ་བོ།", "阿難"],
  ["སངས་རྒྱས", "佛"],
  ["དུང", "海螺"],
];

test.each([
  ["ཀུན་དགའ་བོ", "ཚེ་དང་ལྡན་པ་ཀུན་དགའ་བོས་སྨྲས།", true],
  ["བྱང་ཆུབ་སེམས་དཔའ", "བྱང་ཆུབ་སེམས་དཔའི་ས", true],
  ["སངས་རྒྱས་", "སངས་རྒྱས།", true],
  ["ལ", "ལས་ཀྱི", false],
  ["དུང", "གདུང་བ", false],
])("%s is in %s: %s", (source, text, expected) => {
  expect(new Glossary([{ source, target: "x" }], false).in("source", text).size > 0).toBe(expected);
});

const numbered = (length, pair) => Array.from({ length }, (_, index) => pair.map((text) => `${text} ${index}`));
const sutra = [...numbered(12, ["སངས་རྒྱས་ཀྱིས་ཀུན་དགའ་བོའི", "佛告阿難"]), ["དུང་བུས", "吹貝"]];

test.each([false, true])("terminology counts unseen terms apart, with reversed %s", async (reversed) => {
  const inDirection = reversed ? flipped : (pairs) => pairs;
  const always = (pair) => translated(sutra.map(() => inDirection([pair])[0][1]));
  const training = await makeCorpus([
    ["སངས་རྒྱས་ལ", "禮佛"],
    ["ཀུན་དགའ་བོ", "慶喜"],
  ]);
  const { summary, output } = await runStep(terminologyStep, {
    options: { systems: ["plain", "taught"], testSets: [{ name: "sutra" }], reversed, seenInReversed: [false] },
    inputs: {
      tests: await makeCorpus(inDirection(sutra)),
      dictionary: await dictionaryOf([ananda, buddha, ["སངས་རྒྱས།", "佛"], conch]),
      translations: [await always(buddha), await always(["སངས་རྒྱས་ཀུན་དགའ་བོས", "佛語阿難"])],
      seenIn: training,
    },
  });
  expect(summary.text).toBe("terms right, of 24: plain 12, taught 24");
  expect(summary.scores.map(({ counts }) => counts)).toEqual([
    { all: 12, seen: 12, unseen: 0 },
    { all: 24, seen: 12, unseen: 12 },
  ]);
  expect(termBlocks({ kind: "terminology", ...summary })[1][2]).toBe(
    "Unseen terms right: the difference is significant between plain and taught (p < 0.001).",
  );
  expect(summary.pairs[1]).toMatchObject({ measure: "unseen", difference: 12, p: expect.closeTo(0, 2) });
  expect(await allRows(output("terms"), ["term", "system", "trainingPairs", "right"])).toContainEqual({
    ...{ term: buddha[Number(reversed)], system: "plain", trainingPairs: 1, right: 12 },
  });
});

const letters = [..."abcdefgh"].map((letter) => [letter.repeat(2), letter.toUpperCase().repeat(3)]);

async function choose(entries, testPairs, options = {}, training = []) {
  const { output, summary } = await runStep(chooseStep, {
    options: { size: 100, minLength: 2, seed: 1, reversed: false, seenInReversed: [false], ...options },
    inputs: {
      dictionary: await dictionaryOf(entries),
      tests: await makeCorpus(testPairs),
      seenIn: await makeCorpus(training),
    },
  });
  return { summary, terms: (await readEntries(output("dictionary"))).map(({ source }) => source) };
}

test("chooseTerms keeps to its bounds, and its seed decides the rest", async () => {
  const { terms, summary } = await choose([ananda, buddha, conch], sutra);
  expect(terms).toEqual([ananda[0]]);
  expect(summary.text).toBe("1 term of the 2 in the test set; no more qualify, though 100 were asked for");
  const training = [
    ["aa bb", "x"],
    ["x", "AAA"],
    ["aa", "CCC"],
    ["cc", "x"],
  ];
  expect((await choose(letters, letters, { minPairs: 1, maxPairs: 2 }, training)).terms).toEqual(["bb", "cc"]);
  const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => choose(letters, letters, { size: 3, seed })));
  expect([first.terms.length, again.terms]).toEqual([3, first.terms]);
  expect(other.terms).not.toEqual(first.terms);
  await expect(choose([conch], sutra)).rejects.toThrow("no test pair has an entry's two sides");
});

test("withhold drops just the pairs with a term on either side, and keeps them", async () => {
  const side = (index) =>
    fc.array(fc.constantFrom(...letters.map((pair) => pair[index])), { minLength: 1, maxLength: 3 });
  const dictionary = await dictionaryOf(letters.slice(0, 2));
  const property = fc.asyncProperty(
    fc.array(fc.tuple(side(0), side(1)), { minLength: 1 }),
    fc.boolean(),
    async (words, reversed) => {
      const pairs = words.map((pair) => pair.map((own) => own.join(" ")));
      const rows = reversed ? flipped(pairs) : pairs;
      const inputs = { corpus: await makeCorpus(rows, { rowsPerPart: 6 }), dictionary };
      const { output } = await runStep(withholdStep, { options: { reversed }, inputs });
      const holds = (pair) => /[ab]/i.test(pair.join());
      const kept = await allRows(output("corpus"));
      expect(kept.map(({ source, target }) => [source, target])).toEqual(rows.filter((pair) => !holds(pair)));
      const dropped = await allRows(output("dropped"), droppedColumns);
      expect(dropped.map(({ reason }) => reason)).toEqual(rows.filter(holds).map(() => "withheld term"));
    },
  );
  await fc.assert(property, { numRuns: 6 });
});
