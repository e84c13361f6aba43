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

async function find(files, paths, source = "hi", target = "en") {
  const found = await findCorpusFiles({ paths: paths.split(" "), source, target }, folderWith(files));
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
  ["english.txt hindi.txt", "*.txt", /has the language in its name/],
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
