import { gzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { csv } from "../../../datasets/formats/delimited.ts";
import { draftsFolder } from "../../support/drafts.ts";
import { workbook } from "../../support/workbook.ts";

beforeEach(() => void vi.spyOn(console, "error").mockImplementation(() => {}));

const added = "machine_draft,machine_confidence";
const sheet = [["fr", "en"], ["-un", "one"], ["deux"]];

test.each([
  [
    "t.csv",
    "```csv\nfr,en\nun,one\ndeux,\n```\n",
    "t.drafts.csv",
    `\`\`\`csv\nfr,en,${added}\nun,one,,\ndeux,,DEUX,0.25\n\`\`\`\n`,
  ],
  [
    "t.csv",
    "Title\n\nid,fr,en\n1,un,one\n2,deux\n,,\n",
    "t.drafts.csv",
    `Title\n\nid,fr,en,${added}\n1,un,one,,\n2,deux,,DEUX,0.25\n,,,,\n`,
  ],
  [
    "t.csv",
    '\uFEFFfr;en\r\n"u;n";=one\r\ndeux;\r\n',
    "t.drafts.csv",
    `\uFEFFfr;en;${added.replace(",", ";")}\r\n"u;n";=one;;\r\ndeux;;DEUX;0.25\r\n`,
  ],
  [
    "t.tsv.gz",
    gzipSync('a "b"\tone\ndeux\t\nc\td\n'),
    "t.drafts.tsv",
    `fr\ten\t${added.replace(",", "\t")}\na "b"\tone\t\t\ndeux\t\tDEUX\t0.25\nc\td\t\t\n`,
  ],
  [
    "t.csv",
    "Gawarbati,English\nun,one\ndeux,\n",
    "t.drafts.csv",
    `Gawarbati,English,${added}\nun,one,,\ndeux,,DEUX,0.25\n`,
    "gwt",
  ],
  ["t.xlsx", workbook({ One: sheet }), "t.drafts.csv", `\uFEFFfr,en,${added}\r\n'-un,one,,\r\ndeux,,DEUX,0.25\r\n`],
  [
    "t.xlsx",
    workbook({ One: sheet, Notes: [["x"]] }),
    "t.One.drafts.csv",
    `\uFEFFfr,en,${added}\r\n'-un,one,,\r\ndeux,,DEUX,0.25\r\n`,
  ],
  [
    "t.jsonl",
    '{"id":12345678901234567890,"fr":"un","en":"one"}\n\n{"translation":{"fr":"deux"}}\n',
    "t.drafts.jsonl",
    '{"machine_draft": null, "machine_confidence": null, "id":12345678901234567890,"fr":"un","en":"one"}\n\n' +
      '{"translation":{"fr":"deux"}, "machine_draft": "DEUX", "machine_confidence": 0.25}\n',
  ],
])(
  "%s is copied whole, and reads the same with its copy and from its copy alone, case %#",
  async (name, content, copy, expected, source) => {
    const folder = draftsFolder({ [name]: content }, { source });
    const [rows, pairs] = [await folder.rows(), await folder.pairs()];
    expect((await folder.draft()).failures).toEqual([]);
    expect(folder.text(copy)).toBe(expected);
    expect(await folder.rows()).toEqual(rows);
    expect((await folder.draft()).files).toEqual([]);
    folder.rename(copy, copy.replace(/.*\./, "a."));
    expect(await folder.rows()).toEqual(rows);
    folder.remove(name);
    expect(await folder.pairs()).toEqual(pairs);
  },
);

test("no draft becomes a formula or shifts a row", () => {
  const text = fc.string({ unit: fc.constantFrom("=", "+", "-", "@", "a", " ", '"', ",", ";", "\t", "\n") });
  const property = fc.asyncProperty(text, fc.constantFrom(",", ";", "\t"), async (draft, delimiter) => {
    const table = "fr,en\ndeux,\nun,one\n".replaceAll(",", delimiter);
    const folder = draftsFolder({ "t.csv": table }, { translate: () => draft });
    await folder.draft();
    const rows = parse(folder.text("t.drafts.csv"), { delimiter, relax_quotes: true });
    expect(rows.map(([source]) => source)).toEqual(["fr", "deux", "un"]);
    expect(rows[1][2]).not.toMatch(/(^|;)[\s"]*[=+\-@]/);
    expect(await folder.pairs()).toEqual(["deux=", "un=one"]);
  });
  return fc.assert(property, { numRuns: 25 });
});

async function draftedTable() {
  const folder = draftsFolder({ "t.csv": "fr,en\nun,one\nun,a\ndeux,\ntrois,\n" });
  await folder.draft();
  return folder;
}

test("what is typed in either table is read once, in whatever order the rows are", async () => {
  const folder = await draftedTable();
  const digests = await folder.digests();
  folder.edit("t.csv", (text) => text.replace("trois,", "trois,three"));
  folder.remove("t.drafts.csv");
  const header = ["fr", "en", "machine_draft"];
  const rows = [header, ["trois", "", "TROIS"], ["deux", "two", "DEUX"], ["un", "a"], ["un", "one"], ["cinq", "five"]];
  folder.write({ "saved.xlsx": workbook({ One: rows }) });
  expect((await folder.pairs()).join(" ")).toBe("un=one un=a deux=two trois=three cinq=five");
  expect(await folder.digests()).not.toEqual(digests);
});

test.each([
  ["un,one", "un,1", 't.csv:2 has "one", but t.drafts.csv:2 has "1"'],
  ["un,one", "une,one", 't.csv:2 has "un", but t.drafts.csv:2 has "une"'],
])("tables that disagree are named: %s and %s", async (from, to, message) => {
  const folder = await draftedTable();
  folder.edit("t.drafts.csv", (text) => text.replace(from, to));
  await expect(folder.rows()).rejects.toThrow(message);
});

test.each([
  ["lost its two columns", (text) => text.replace(/(,[^,\n]*){2}$/gm, ""), "t.drafts.csv"],
  ["lost its name and one column", (text) => text.replace(/,[^,\n]*(,[^,\n]*)$/gm, "$1"), "u.csv"],
])("a copy that %s is not counted twice", async (_, change, name) => {
  const folder = await draftedTable();
  folder.edit("t.drafts.csv", (text) => change(text.replace("deux,", "deux,two")));
  folder.rename("t.drafts.csv", name);
  expect((await folder.pairs()).join(" ")).toBe("un=one un=a deux=two trois=");
});

test("a person's table that is only named like a copy, or speaks of drafts, is a table like any other", async () => {
  const folder = draftsFolder({
    "t.csv": "fr,en\nun,one\ndeux,two\n",
    "t.drafts.csv": "fr,en\nun,a\ntrois,three\nsix,\n",
    "u.csv": "fr,en\nle champ machine_draft,\n",
  });
  expect((await folder.pairs()).join(" ")).toBe("un=one deux=two un=a trois=three six= le champ machine_draft=");
  expect((await folder.draft()).files).toHaveLength(2);
});

test("translations are read from a column that only the copy has", async () => {
  const folder = draftsFolder({ "t.csv": "id,French\n1,deux\n2,trois\n" });
  await folder.draft();
  expect(console.error).toHaveBeenCalledWith(expect.stringContaining('no column for "en", so every row'));
  folder.edit("t.drafts.csv", (text) => text.replace(/(?<=confidence)/, ",English").replace("0.25", "$&,two"));
  expect(await folder.pairs()).toEqual(["deux=two", "trois="]);
  folder.rename("t.drafts.csv", "u.csv");
  expect(await folder.pairs()).toEqual(["deux=two", "trois="]);
});

test("each of many sheets is read with its own copy, though they share their words", async () => {
  const sheets = Array.from({ length: 24 }, (_, at) => [
    `Village ${at}`,
    [["fr", "en"], ["un", at ? "" : "one"], ["deux"]],
  ]);
  const folder = draftsFolder({ "t.xlsx": workbook(Object.fromEntries(sheets)) });
  const pairs = await folder.pairs();
  await folder.draft();
  folder.edit("t.Village 2.drafts.csv", (text) => text.replace("un,", "un,a"));
  expect(await folder.pairs()).toEqual(pairs.with(4, "un=a"));
});

test("a sheet with no column for translations does not spoil the corpus once it is drafted", async () => {
  const folder = draftsFolder({
    "t.xlsx": workbook({
      One: sheet,
      New: [
        ["id", "fr"],
        ["1", "cinq"],
      ],
    }),
  });
  const rows = await folder.rows();
  expect((await folder.draft()).files).toHaveLength(2);
  expect(await folder.rows()).toEqual(rows);
});

test("the copies of two tables with one word list stay apart without their originals", async () => {
  const folder = draftsFolder({ "a.csv": "fr,en\nun,one\ndeux,\nsix,\n", "b.csv": "fr,en\nun,a\ndeux,\nsix,\n" });
  const pairs = await folder.pairs();
  await folder.draft();
  for (const name of ["a.csv", "b.csv"]) folder.remove(name);
  expect(await folder.pairs()).toEqual(pairs);
});

test("copies in a folder of their own cost each table a few readings, however many there are", async () => {
  const tables = Array.from({ length: 30 }, (_, at) => [`in/${at}.csv`, `fr,en\noui,yes\nun ${at},one\ndeux ${at},\n`]);
  const folder = draftsFolder(Object.fromEntries(tables));
  const rows = await folder.rows();
  await folder.draft(["in"], { output: "out" });
  const read = vi.spyOn(csv, "read");
  expect(await folder.rows()).toEqual(rows);
  expect(read.mock.calls.length).toBeLessThan(10 * tables.length);
});

test("copies in a folder of their own go with the tables of their names, though those have one word list", async () => {
  const list = "fr,en\nun,\ndeux,\n";
  const folder = draftsFolder({ "in/a.csv": list, "in/b.csv": list });
  await folder.draft(["in"], { output: "out" });
  folder.edit("out/a.drafts.csv", (text) => text.replace("un,", "un,one"));
  folder.edit("out/b.drafts.csv", (text) => text.replace("un,", "un,a"));
  expect((await folder.pairs()).join(" ")).toBe("un=one deux= un=a deux=");
});

test("the column of drafts cannot be read, even on request", async () => {
  const folder = await draftedTable();
  for (const targetColumn of ["machine_draft", 3]) {
    await expect(folder.rows({ paths: ["t.drafts.csv"], sourceColumn: 1, targetColumn })).rejects.toThrow("no column");
  }
});

test("a table with no column for translations is drafted throughout", async () => {
  const folder = draftsFolder({ "t.csv": "id,French\n1,deux\n", "people.csv": "name,age\nx,3\n" });
  expect((await folder.draft()).failures).toEqual([]);
  expect(folder.text("t.drafts.csv")).toBe(`id,French,${added}\n1,deux,DEUX,0.25\n`);
  expect(await folder.pairs({ paths: ["t.*"], target: undefined })).toEqual(["deux="]);
});

test("a fault late in a table leaves no copy", async () => {
  const folder = draftsFolder({ "t.csv": `id,fr,en\n${"1,un,\n".repeat(2500)}1,a,b,c\n` });
  expect((await folder.draft()).failures).toEqual([expect.stringContaining("line 2502")]);
  expect(folder.names()).toEqual(["t.csv"]);
});

test("drafts of plain text go line for line, under a name that is never read", async () => {
  const folder = draftsFolder({ "a.fr": "un\n", "a.en": "one\n", "b/notes.fr.txt": "deux\r\n\r\ntrois" });
  await folder.draft();
  expect(folder.text("b/notes.en.drafts.txt")).toBe("DEUX\n\nTROIS\n");
  expect(await folder.pairs({ paths: ["a.*"] })).toEqual(["un=one"]);
  expect(await folder.pairs({ source: "en", target: undefined })).toEqual(["one="]);
  await expect(folder.rows({ paths: ["b"] })).rejects.toThrow("has no partner");
  await expect(folder.rows({ paths: ["b/notes.fr.txt", "b/notes.en.drafts.txt"] })).rejects.toThrow("machine drafts");
});

test("a folder of copies keeps the folders below it", async () => {
  const folder = draftsFolder({ "in/a/t.txt": "un", "in/b/t.txt": "deux" });
  await folder.draft(["in"], { output: "out" });
  expect([folder.text("out/a/t.en.drafts.txt"), folder.text("out/b/t.en.drafts.txt")]).toEqual(["UN\n", "DEUX\n"]);
  await expect(folder.draft(["in"], { output: "all.txt" })).rejects.toThrow("must be a folder");
});

test.each([
  [{ "t.xlsx": workbook({ One: sheet }) }, "u.xlsx", "can only be written as .csv"],
  [{ "t.tmx": "<tmx/>" }, undefined, "cannot be written into tmx files"],
])("what cannot be written is said, case %#", async (files, output, message) => {
  expect((await draftsFolder(files).draft(["."], { output })).failures.join()).toContain(message);
});
