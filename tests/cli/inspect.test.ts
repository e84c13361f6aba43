import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { printable } from "../../cli/printable.ts";
import { recording } from "../support/elan.ts";
import { Project } from "../support/project.ts";

test("it lists a file's tiers, and goes on past an unreadable file", async () => {
  const project = Project.forThisTest({ "in/a.eaf": "<ANNOTATION_DOCUMENT>", "in/b.eaf": recording(4) });
  const [{ format, tracks }] = await project.json("inspect", "in/b.eaf");
  expect(format).toBe("elan");
  expect(tracks[2]).toMatchObject({ language: "en", size: 4, details: { role: "translation", speaker: "A" } });
  expect(await project.kunar("inspect", "in")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/A-note-gwt +gwt +4 +transcription/),
    stderr: expect.stringContaining("in/a.eaf, line 1"),
  });
  expect((await project.kunar("inspect", "out/b.eaf")).stderr).toContain("There is no file out/b.eaf");
});

test("it lists the languages of a LIFT file's headwords and glosses", async () => {
  const [{ format, tracks }] = await Project.forThisTest({}).json(
    "inspect",
    join(import.meta.dirname, "../fixtures/dictionaries/words.lift"),
  );
  expect(format).toBe("lift");
  expect(tracks).toContainEqual({ name: "gloss pt", language: "pt", size: 1, samples: ["casa"] });
});

test("text from files cannot steer the terminal", async () => {
  const line = "a\u001b[2J\u009b31m\u0007\r\u202eb";
  const project = Project.forThisTest({ "a\u001b.txt": `${line}\n` });
  for (const flags of [[], ["--json"]]) {
    const { stdout } = await project.kunar("inspect", "a\u001b.txt", ...flags);
    expect(stdout).toContain("\\u001b[2J");
    expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test("escaped JSON still holds the same text", () =>
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      expect(JSON.parse(printable(JSON.stringify(text)))).toBe(text);
    }),
  ));
