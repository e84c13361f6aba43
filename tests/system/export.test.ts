import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { experimentFile, numberFiles, Project, stepOf } from "../support/project.ts";

test("a run exports its model and scores the export, and the commands take both by name", async () => {
  const body = `
    const urdu = corpus("urdu", "ur");
    const alone = train("alone", urdu, { ...tiny, maxSteps: 40, validateEvery: 20 });
    compare({ alone, exported: exportModel(alone) }, urdu.test);`;
  const project = Project.forThisTest({
    ...numberFiles("urdu", "ur", 100),
    "toy.ts": `import { exportModel } from "kunar";${experimentFile(body)}`,
  });
  const result = await project.json("run", "toy.ts");
  const [saved, exported] = result.scores;
  expect(exported).toMatchObject({ system: "exported", chrf: saved.chrf, seenRows: saved.seenRows });

  await project.json("export", "toy/export-alone", "copied");
  await project.json("export", "toy/alone", "fresh", "--shortlist");
  for (const folder of ["copied", "fresh"]) {
    const card = readFileSync(join(project.folder, folder, "README.md"), "utf8");
    expect(card).toContain("- urdu: 80 sentence pairs");
    expect(card).toContain(`| ${stepOf(result, "alone").details.best.perplexity.toFixed(2)} |`);
  }

  const { child, result: translated } = project.start("translate", "toy/export-alone", "--sample", "--json");
  child.stdin.end("ub uc\n");
  expect(JSON.parse((await translated).stdout)).toEqual({
    line: 1,
    translations: [{ text: expect.any(String), score: expect.any(Number) }],
  });
});
