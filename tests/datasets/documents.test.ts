import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { alignStep } from "../../activities/steps/align.ts";
import { alternateStep } from "../../activities/steps/alternate.ts";
import { asDocumentsStep } from "../../activities/steps/as-documents.ts";
import { documentsStep } from "../../activities/steps/documents.ts";
import { excludeStep } from "../../activities/steps/exclude.ts";
import { droppedColumns, rawRow } from "../../datasets/corpus.ts";
import { readDocuments } from "../../datasets/documents/document-pairs.ts";
import { documentNames, findDocumentFiles } from "../../datasets/documents/find-documents.ts";
import { align, concat, documents, exclude, experiment, pairs, split } from "../../index.ts";
import { store } from "../support/files.ts";
import { madeUpPairs } from "../support/made-up-pairs.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";

const languages = { source: "tet", target: "en" };

async function find(names, paths = ["."], given = languages) {
  const [folder, notes] = [temporaryFolder(), []];
  for (const name of names) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), "Text.");
  }
  const files = await findDocumentFiles({ paths, ...given }, folder, (note) => notes.push(note));
  return { names: files.map(({ name }) => name), notes };
}

test.each([
  [
    ["docs/a.tet.txt", "docs/a.en.txt", "docs/b.tet.txt", "docs/b.en.txt.gz"],
    ["a", "b"],
  ],
  [["a.tet", "a.en"], ["a"]],
  [
    ["a_tet.txt", "a_EN.txt", "b-tet.md", "b-en.md"],
    ["a", "b"],
  ],
  [["tet_a.txt", "en_a.txt"], ["a"]],
  [
    ["tet/1/a.txt", "english/1/a.txt", "tet/2/a.txt", "english/2/a.txt"],
    ["1/a", "2/a"],
  ],
  [["tet/life_en_route.txt", "en/life_en_route.txt"], ["life_en_route"]],
  [["tet/a.tet.txt", "en/a.en.txt"], ["a"]],
  [["tet-en/a.tet-en.tet", "tet-en/a.tet-en.en"], ["a.tet-en"]],
  [
    ["a/tet.txt", "a/en.txt", "b/tet.txt", "b/en.txt"],
    ["a", "b"],
  ],
])("the files %j are paired", async (names, called) => {
  expect(await find(names)).toEqual({ names, notes: [] });
  expect(
    documentNames(
      names.filter((_, index) => index % 2 === 0),
      languages,
    ),
  ).toEqual(called);
});

test("two varieties of one language are told apart", async () => {
  const names = ["a.de.txt", "a.de-CH.txt"];
  expect((await find(names, ["."], { source: "de", target: "de-CH" })).names).toEqual(names);
});

test("of two files or folders that are not named for languages, the first is the source", async () => {
  const names = ["old/a.txt", "new/a.txt", "old/b.txt", "new/b.txt"];
  expect((await find(names, ["old", "new"])).names).toEqual(names);
  expect((await find(names, ["new/a.txt", "old/b.txt"])).names).toEqual(["new/a.txt", "old/b.txt"]);
});

test("files with no partner are named, and mistakes explained", async () => {
  const { names, notes } = await find(["a.tet.txt", "a.en.txt", "b.tet.txt", "c.en.pdf", "README.md"]);
  expect(names).toHaveLength(2);
  expect(notes).toEqual([
    expect.stringMatching(/"b.tet.txt": no file of the same name/),
    expect.stringMatching(/c.en.pdf/),
  ]);
  await expect(find(["a.tet.txt", "b.en.txt"])).rejects.toThrow(/no two files make a pair/);
  await expect(find(["a.tet.txt", "a.tet.txt.gz", "a.en.txt"])).rejects.toThrow(/both the source/);
  await expect(find(["a.tet.docx", "a.en.docx"])).rejects.toThrow(/Save them as UTF-8 text/);
  await expect(find([], ["nowhere"])).rejects.toThrow(/no file matches "nowhere"/);
});

const settings = { ...languages, method: "lexical", presplit: false, minConfidence: 0.5 };
const sideOf = (rows, side) => rows.map((row) => row[side]);

async function aligned(contents, options = {}, inputs = {}) {
  const read = await runStep(documentsStep, { options: { paths: [], ...languages }, files: store(contents) });
  const { output, summary } = await runStep(alignStep, {
    options: { ...settings, ...options },
    inputs: { documents: read.output("documents"), ...inputs },
  });
  return {
    output,
    summary,
    kept: await allRows(output("corpus")),
    dropped: await allRows(output("dropped"), droppedColumns),
  };
}

test("aligned rows carry their place, no sentence vanishes, and unrelated documents are named", async () => {
  const rows = madeUpPairs(160);
  const story = rows.slice(0, 80);
  const { kept, dropped, summary, output } = await aligned({
    "story.tet.txt.gz": gzipSync(sideOf(story, 0).join("\r\n")),
    "story.en.txt": sideOf(story.toSpliced(40, 1), 1).join("\n"),
    "other.tet.txt": sideOf(rows.slice(80, 120), 0).join(" "),
    "other.en.txt": sideOf(rows.slice(120), 1).join(" "),
    "blank.tet.txt": "",
    "blank.en.txt": "Nothing.",
  });
  expect(kept.map(({ source, target }) => [source, target])).toEqual(story.toSpliced(40, 1));
  expect(kept[2]).toMatchObject({ origin: "story.tet.txt.gz:3", document: "story" });
  expect(dropped[0]).toMatchObject({ source: story[40][0], target: "", reason: "unlinked" });
  expect(dropped.at(-1)).toMatchObject({ target: "Nothing.", origin: "blank.en.txt:1" });
  expect(summary.reasons).toEqual({ unlinked: 1, "unrelated-documents": 81 });
  expect(summary.text).toMatch(/^WARNING: the two sides of "other", "blank"/);
  const links = await allRows(join(output("links"), "links.parquet"), ["confidence", "outcome"]);
  expect(links).toHaveLength(kept.length + dropped.length);
  expect(links.filter(({ outcome }) => outcome === "kept").every(({ confidence }) => confidence >= 0.5)).toBe(true);
});

test("dtw cuts at every stop before a space, and keeps the one-to-one steps", async () => {
  const text = {
    "a.tet": "Aaaa aaaa aaaa. Dr. Bb! Cccc? cccc cccc cccc.",
    "a.en": "Xxxx xxxx xxxx. Yy! Zzzz zzzz zzzz zzzzz.",
  };
  const { kept, dropped } = await aligned(text, { method: "dtw" });
  expect(sideOf(kept, "source")).toEqual(["Aaaa aaaa aaaa.", "Cccc? cccc cccc cccc."]);
  expect(dropped).toMatchObject([{ source: "Dr. Bb!", target: "Yy!", reason: "not-one-to-one" }]);
});

test("a corpus, in either direction, settles what lengths cannot", async () => {
  const rows = madeUpPairs(400, { words: 8 });
  const [known, story] = [rows.slice(12), rows.slice(0, 12)];
  const text = { "a.tet": sideOf(story, 0).join(" "), "a.en": sideOf(story.toSpliced(5, 1), 1).join(" ") };
  const reversed = known.map((row) => row.toReversed());
  for (const inputs of [{ pairs: await makeCorpus(known) }, { pairsReversed: await makeCorpus(reversed) }]) {
    const { kept } = await aligned(text, { minConfidence: 0.9 }, inputs);
    expect(kept.map(({ source, target }) => [source, target])).toEqual(story.toSpliced(5, 1));
  }
  const alone = await aligned(text, { minConfidence: 0.9 });
  expect(alone.summary.reasons["low-confidence"]).toBeGreaterThan(0);
});

test("exclude catches sentences cut from held-out rows, however short, where rows were aligned", async () => {
  const heldOut = await makeCorpus([["Hadeer ona. Mai ita baa. Too ona!", "Get up. Let us go. It is time!"]]);
  const corpus = await makeCorpus([
    ["Hadeer ona.", "Get up."],
    ["Mai ita baa. Too ona!", "Let us go. It is time!"],
    ["Ona.", "Up."],
  ]);
  const { steps } = experiment("e", () => {
    const plain = pairs([["a", "b"]], languages);
    exclude(plain, [plain]);
    exclude(concat([plain, align(documents("docs", languages))]), [plain]);
  }).plan();
  const dropped = [];
  for (const { options } of steps.filter(({ kind }) => kind === "exclude")) {
    dropped.push((await runStep(excludeStep, { options, inputs: { corpus, heldOut } })).summary.dropped);
  }
  expect(dropped).toEqual([0, 2]);
});

test("rows become running text by their document, or else by stretch", async () => {
  const named = { ...rawRow("Ida.", "One.", "x:1"), source: "ida .", document: "book" };
  const corpus = await makeCorpus([named, ["A.", "a."], ["B\nb.", "b."], named, ["C.", "c."]], { rowsPerPart: 2 });
  const { output } = await runStep(asDocumentsStep, { options: { rows: 2 }, inputs: { corpus } });
  expect(await readDocuments(output("documents"))).toMatchObject([
    { document: "book", source: "Ida. Ida.", target: "One. One." },
    { document: "stretch 1", source: "A. B b.", target: "a. b." },
    { document: "stretch 2", source: "C.", target: "c." },
  ]);
});

test("alternate gives each whole stretch to one of two corpora, in the share asked for", async () => {
  const corpus = await makeCorpus(
    Array.from({ length: 60 }, (_, row) => [`${row}`, "x"]),
    { rowsPerPart: 37 },
  );
  const property = fc.asyncProperty(fc.constantFrom(0.1, 0.5, 0.7), fc.constantFrom(2, 3, 6), async (share, rows) => {
    const take = async (half) => {
      const { output } = await runStep(alternateStep, { options: { share, rows, half }, inputs: { corpus } });
      return (await allRows(output("corpus"))).map(({ source }) => Number(source));
    };
    const [first, second] = [await take("first"), await take("second")];
    expect([...first, ...second].sort((a, b) => a - b)).toEqual([...Array(60).keys()]);
    expect(first).toHaveLength(Math.round(60 * share));
    expect(first.every((row, index) => row % rows === index % rows)).toBe(true);
  });
  await fc.assert(property, { numRuns: 3 });
});

test("align uses only a split's training part, and only its own languages", () => {
  const plan = (source, options = {}) =>
    experiment("e", () => {
      const known = split(pairs([["a", "b"]], { source, target: "en" }), { dev: 0 });
      align(documents("docs", languages), { using: [known], ...options });
    }).plan();
  expect(plan("tet").steps.at(-1).inputs.pairs).toEqual([{ step: "split-tet-en", output: "train" }]);
  expect(() => plan("pt")).toThrow("the documents are tet-en, but pt-en is pt-en");
  expect(() => plan("tet", { method: "dtw" })).toThrow('Leave out "using"');
});
