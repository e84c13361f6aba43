import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findCorpusFiles } from "../../datasets/find-files.ts";
import { temporaryFolder } from "../support/step.ts";

function folderWith(files) {
  const folder = temporaryFolder();
  for (const file of files.split(" ")) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), "");
  }
  return folder;
}

async function find(files, paths, source = "hi", target = "en", notes = []) {
  const found = await findCorpusFiles({ paths: paths.split(" "), source, target }, folderWith(files), (note) =>
    notes.push(note),
  );
  return found.map(({ name }) => name).join(" ");
}

test.each([
  ["train.en.gz train.hi.gz train.id.gz train.ur.gz", "train.*", "train.hi.gz train.en.gz"],
  ["x.en-hi.en x.en-hi.hi x.en-hi.ids x.en-hi.xml", "*", "x.en-hi.hi x.en-hi.en"],
  ["a.en.txt a.hi.txt b.EN b.HI", "*", "a.hi.txt a.en.txt b.HI b.EN"],
  ["a/t.en a/t.hi b/t.en b/t.hi", "b/t.* a/t.*", "b/t.hi b/t.en a/t.hi a/t.en"],
  ["d/test.en.gz d/test.hi.gz d/test.ref1.en.gz", "d/test", "d/test.hi.gz d/test.en.gz"],
  ["d/t_en.txt d/t_hi.txt d/notes-hi-en.txt", "d", "d/t_hi.txt d/t_en.txt"],
  ["en/t.txt hi/t.txt", "*/t.txt", "hi/t.txt en/t.txt"],
  ["en/t.hi en/t.en", "en/t.*", "en/t.hi en/t.en"],
  ["t.en t.hi", "t.en t.hi", "t.hi t.en"],
  ["t.en t.hi", "t.* t.hi", "t.hi t.en"],
  ["hindi.txt english.txt", "hindi.txt english.txt", "hindi.txt english.txt"],
  ["english.txt hindi.txt", "*.txt", "hindi.txt english.txt"],
  ["t.eng_Latn.xz t.hin_Deva.zst t.urd_Arab", ".", "t.hin_Deva.zst t.eng_Latn.xz"],
  ["t.en t.en-GB t.hi", "*", "t.hi t.en"],
  ["d/a.tmx d/e/b.CSV d/e/t.en d/e/t.hi", "d", "d/a.tmx d/e/b.CSV d/e/t.hi d/e/t.en"],
  ["b/engwebp.txt b/hin2017.txt b/por.txt b/vref.txt", "b", "b/hin2017.txt b/engwebp.txt b/vref.txt"],
  ["b/x.txt b/y.txt b/vref.txt", "b/y.txt b/x.txt", "b/y.txt b/x.txt b/vref.txt"],
  ["t[1].en t[1].hi", "t[1].hi t[1].en", "t[1].hi t[1].en"],
])("among %s, %s gives %s", async (files, paths, expected) => {
  expect(await find(files, paths)).toBe(expected);
});

test("a regional code is not its base language", async () => {
  expect(await find("t.de t.de-CH t.fr", "t.*", "de", "de-CH")).toBe("t.de t.de-CH");
});

test.each([
  ["t.hi", "t.hi t.en", /no file matches "t.en"/],
  ["t.hi", "data/*.gz", /no file matches "data\/\*.gz"/],
  ["a.hi a.en b.hi", "*", /b.hi has no partner.*"en"/],
  ["t.hi", "t", /t.hi has no partner/],
  ["t.hi t.en t.en.gz", "t.*", /t.en and t.en.gz are both the target/],
  ["a.eaf b.xls", "a.eaf b.xls", /b.xls .* Save it as .xlsx/],
  ["one.txt two.txt", "*.txt", /has the language in its name/],
  ["t.hi t.en more.txt", "t.* more.txt", /cannot tell the language of more.txt/],
])("among %s, %s is refused", async (files, paths, message) => {
  await expect(find(files, paths)).rejects.toMatchObject({
    name: "UserError",
    message: expect.stringMatching(message),
  });
});

test("files outside the working folder are named from their own", async () => {
  const paths = [join(folderWith("set/t.hi set/t.en"), "set/t.*")];
  const found = await findCorpusFiles({ paths, source: "hi", target: "en" }, temporaryFolder());
  expect(found.map(({ name }) => name)).toEqual(["set/t.hi", "set/t.en"]);
});

test("media, settings and backups are passed over, and what might be a corpus is named", async () => {
  const notes = [];
  const files = "a.eaf a.eaf.001 a.pfsx a.wav a.eaf~ ~$b.xlsx README.md old.xls story.txt t.hi t.en t.ur t.ids";
  expect(await find(files, ".", "hi", "en", notes)).toBe("a.eaf t.hi t.en");
  expect(notes).toEqual([expect.stringMatching(/^passed over "story.txt", "old.xls":/)]);
});

test.each([
  ["a.bo a.zh b.bo.txt.gz", ["a.bo", "b.bo.txt.gz"]],
  ["one.txt two.txt three.zh.txt", ["one.txt", "two.txt"]],
])("monolingual text among %s", async (files, expected) => {
  const found = await findCorpusFiles({ paths: ["."], source: "bo" }, folderWith(files), () => {});
  expect(found.map(({ name }) => name)).toEqual(expected);
});
