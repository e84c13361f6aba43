import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { copyToParquet, withDatabase } from "../../../datasets/database.ts";
import { readFiles, readPairs } from "../../support/files.ts";
import { temporaryFolder } from "../../support/step.ts";
import { workbook } from "../../support/workbook.ts";

const clean = [
  ["Oui, déjà", "Yes, already"],
  ["Non", "No"],
];
const excelText = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

test.each([
  ["t.csv", 'fr,en\n"Oui, déjà","Yes, already"\nNon,No\n'],
  ["t.csv", "\uFEFFEnglish;id;FRANÇAIS\r\nYes, already;1;Oui, déjà\r\n;;\r\n\r\nNo;2;Non"],
  ["t.csv", "sep=;\nMy phrases\n\nfra;en-US\nOui, déjà;Yes, already\nNon;No\n".normalize("NFD")],
  ["t.csv", 'Exported:,today\ntext_fr, English translation\n"Oui, déjà", "Yes, already"\n Non ,No\n'],
  ["t.csv", 'source,target\r"Oui, déjà","Yes, already"\rNon,No\r'],
  ["t.tsv", "Oui, déjà\tYes, already\nNon\tNo\n"],
  ["t.en-fr.tsv", "Yes, already\tOui, déjà\nNo\tNon\n"],
  ["t.tsv", '"fr"\t"en"\n"Oui, déjà"\t"Yes, already"\n"Non"\t"No"\n'],
  ["t.txt", excelText('French\tEnglish\r\n"Oui, déjà"\t"Yes, already"\r\nNon\tNo\r\n')],
  ["t.tsv", excelText("fr\ten\nOui, déjà\tYes, already\nNon\tNo").swap16()],
  ["t.jsonl", '{"translation":{"en":"Yes, already","fr":"Oui, déjà"}}\n\n{"fr":"Non","source":"web","en":"No"}'],
])("%s as people save it, form %#", async (name, content) => {
  expect(await readPairs({ [name]: content })).toEqual(clean);
});

test("in a corpus's TSV, quotes belong to the sentences", async () => {
  const pairs = [
    ['"Oui', '"Yes'],
    ['non."', 'no."'],
    ["Bien\r.", '"Good\u2028."'],
  ];
  expect(await readPairs({ "t.tsv": pairs.map((pair) => pair.join("\t")).join("\n") })).toEqual(pairs);
});

test("a row keeps its line and speaker, and a missing side is empty", async () => {
  expect(await readFiles({ "t.csv": 'fr,en,Speaker\n"a\nb",c,A\nd\n' })).toMatchObject([
    { source: "a\nb", target: "c", speaker: "A", origin: "t.csv:2" },
    { source: "d", target: "", origin: "t.csv:4" },
  ]);
});

test("rows above the header are not left out silently, though a title is", async () => {
  const notes = [];
  await readPairs({ "t.tsv": "Words\n\nun\tone\nsource\ttarget\ndeux\ttwo\n" }, {}, notes);
  expect(notes).toEqual(["t.tsv: line 4 is taken as the header, which leaves out 1 row above it"]);
});

test.each([
  ["t.csv", "```csv\nfr,en\nNon,No\n```\n"],
  ["t.tsv", "fr\ten\rNon\tNo\r"],
])("%s in a code fence, or with CR line ends", async (name, content) => {
  expect(await readPairs({ [name]: content })).toEqual([["Non", "No"]]);
});

test("columns are chosen by name or number", async () => {
  const named = { sourceColumn: "Mot", targetColumn: "gloss" };
  expect(await readPairs({ "t.csv": "gloss,mot\nb,a\n" }, named)).toEqual([["a", "b"]]);
  expect(await readPairs({ "t.csv": "7,b,a\n" }, { sourceColumn: 3, targetColumn: 2 })).toEqual([["a", "b"]]);
  expect(await readPairs({ "t.csv": "de-CH,de\nss,ß\n" }, { source: "de", target: "de-CH" })).toEqual([["ß", "ss"]]);
});

test.each([
  ["t.csv", "German,English\na,b\n", /no column for "fr" among "German", "English"/],
  ["t.csv", "de,es\na,b\n", /no column for "fr" or "en"/],
  ["t.csv", "fr,en-US,en-GB\na,b,c\n", /line 1: cannot tell .* "en-US", "en-GB"/],
  ["t.csv", 'fr,en\na,b\n"c,d\ne,f\n', /t.csv, line 3: a quote/],
  ["t.csv", Buffer.from("fr,en\nété,summer\n", "latin1"), /t.csv, line 2: .*not UTF-8/],
  ["t.tsv", "fr\ten\na\tb\tc\n", /t.tsv, line 2: 3 cells/],
  ["t.tsv", "fr\ten\tnote\na\tb\tc\t\n", /t.tsv, line 2: 4 cells/],
  ["t.jsonl", '{"fr":"a","en":"b"}\n{"fr":', /t.jsonl, line 2: this is not JSON/],
  ["t.jsonl", '{"fr":["a"],"en":"b"}', /line 1: "fr" should be text/],
  ["t.xlsx", "fr,en", /t.xlsx.*cut short or damaged/],
  ["t.parquet", "fr,en", /t.parquet is cut short, damaged or not Parquet/],
])("%s is refused with the cause, case %#", async (name, content, message) => {
  await expect(readPairs({ [name]: content })).rejects.toMatchObject({
    name: "UserError",
    message: expect.stringMatching(message),
  });
});

test("a workbook read as a dictionary keeps its word classes", async () => {
  const rows = [
    ["Headword", "POS", "Gloss"],
    ["eau", "n.f.", "water"],
  ];
  expect(await readFiles({ "t.xlsx": workbook({ Words: rows }) }, { dictionary: {} })).toMatchObject([
    { source: "eau", target: "water", wordClass: "n.f." },
  ]);
});

test("every sheet of a workbook is read or named", async () => {
  const sheets = {
    About: [["By", "us"]],
    One: [["Title"], [], ["fr", "en"], clean[0]],
    Two: [
      ["EN", "FR"],
      ["No", "Non"],
    ],
  };
  const notes = [];
  expect(await readFiles({ "t.xlsx": workbook(sheets) }, {}, notes)).toMatchObject([
    { source: "Oui, déjà", origin: "t.xlsx[One]:4" },
    { source: "Non", target: "No", origin: "t.xlsx[Two]:2" },
  ]);
  expect(notes).toEqual([expect.stringContaining('sheet "About"')]);
});

test.each(["'Non' AS fr, 'No' AS en", "1 AS id, {'en': 'No', 'fr': 'Non'} AS translation"])(
  "Parquet with %s",
  async (columns) => {
    const path = join(temporaryFolder(), "t");
    await withDatabase("", (database) => copyToParquet(database, `SELECT ${columns}`, path));
    expect(await readPairs({ "t.parquet.gz": gzipSync(readFileSync(path)) })).toEqual([["Non", "No"]]);
  },
);

test("of two columns, the one left over is the language that has no known name", async () => {
  const notes = [];
  const read = (header, source) => readPairs({ "t.csv": `${header}\none,yak\n` }, { source }, notes);
  expect(await read("English,Gawarbati", "gwt")).toEqual([["yak", "one"]]);
  expect(notes).toEqual(['t.csv: the column "Gawarbati" is taken as "gwt"']);
  await expect(read("English,Urdu", "gwt")).rejects.toThrow('no column for "gwt"');
  await expect(read("English,Gawarbati", "ur")).rejects.toThrow('no column for "ur"');
});
