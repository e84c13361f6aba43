import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Project } from "../support/project.ts";

const files = { "data/a.csv": "fr,en\nun,one\nun,one\n", "data/story.txt": "Il était une fois" };
const languages = ["--source", "fr", "--target", "en"];

test("read prints rows, names what it passes over, and spares its input", async () => {
  const project = Project.forThisTest({ ...files, "b.tsv": "fr\ten\nun\tone\n" });
  const printed = await project.kunar("read", "data", ...languages);
  expect(printed.stdout.split("\n")[0]).toBe('{"source":"un","target":"one","origin":"data/a.csv:2"}');
  expect(printed).toMatchObject({ code: 0, stderr: expect.stringContaining('passed over "data/story.txt"') });
  project.write({
    "toy.ts": `import { experiment, read } from "kunar";
      export default experiment("toy", () => read("data", { source: "fr", target: "en" }));`,
  });
  expect((await project.kunar("plan", "toy.ts")).stderr).toContain('read fr-en: passed over "data/story.txt"');
  const refused = await project.kunar("read", "b.tsv", ...languages, "--output", "./b.tsv");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("being read") });
}, 60_000);

test("read writes out what a step kept, and prints what it dropped", async () => {
  const experiment = `
    import { experiment, filter, read } from "kunar";
    export default experiment("toy", () => filter(read("data/a.csv", { name: "a", source: "fr", target: "en" })));`;
  const project = Project.forThisTest({ ...files, "toy.ts": experiment });
  const run = await project.kunar("run", "toy.ts", "--foreground", "--json");
  expect(run).toMatchObject({ code: 0 });
  const step = `toy/${JSON.parse(run.stdout).steps.find(({ kind }) => kind === "filter").name}`;
  expect(await project.kunar("read", step, "--output", "out/clean")).toMatchObject({ code: 0 });
  expect(readFileSync(join(project.folder, "out/clean.fr"), "utf8")).toBe("un\n");
  const dropped = await project.kunar("read", `${step}/dropped`);
  expect(JSON.parse(dropped.stdout)).toMatchObject({ origin: "data/a.csv:3", reason: "duplicate" });
}, 120_000);
