import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { findModel } from "../../activities/submission/saved-model.ts";
import { Store } from "../../store/store.ts";
import { Hub, recorded, urduPairs } from "../support/marian.ts";
import { configFile, Project } from "../support/project.ts";

vi.stubEnv("HF_ENDPOINT", "");
vi.stubEnv("HF_TOKEN", "");

const experimentFrom = (parent, systems) => `
  import { compare, experiment, model, pairs, pretrained, split, train } from "kunar";
  export default experiment("toy", () => {
    const urdu = split(pairs(${JSON.stringify(urduPairs(300))}, { source: "ur", target: "en" }), { dev: 10, test: 20 });
    const parent = ${parent};
    const quick = { learningRate: 0.01, warmup: 10, batchTokens: 256, subwordDropout: 0.05, dropout: 0, precision: "fp32" };
    return compare(${systems}, urdu.test);
  });`;

test("a published model is fetched ahead, then taught a new script, compared and exported without the hub", async () => {
  const hub = await Hub.forThisTest();
  const commit = hub.publish("swish");
  const child = 'child: train("child", urdu, { from: parent, ...quick, maxSteps: 250 })';
  const project = Project.forThisTest({
    "temporal.config.ts": configFile({ modelHub: hub.origin }),
    "toy.ts": experimentFrom(`pretrained("${hub.name}")`, `{ parent, ${child} }`),
    "later.ts": experimentFrom(
      'model("saved")',
      '{ grandchild: train("grandchild", urdu, { from: parent, maxSteps: 2 }) }',
    ),
  });
  expect((await project.json("prepare", "toy.ts")).models).toEqual([{ name: hub.name, revision: commit }]);
  hub.close();
  await project.json("gc");

  const { run, scores } = await project.json("run", "toy.ts");
  expect(scores.map(({ published }) => published)).toEqual([[hub.name], [hub.name]]);
  expect(scores[0].chrf).toBeLessThan(50);
  expect(scores[1].chrf).toBeGreaterThan(80);

  const [{ source, greedy }] = recorded.swish;
  const translating = project.start("translate", `${run}/pretrained-opus-mt-hi-en`);
  translating.child.stdin.end(`${source}\n`);
  expect((await translating.result).stdout).toBe(`${greedy}\n`);

  cpSync(findModel(new Store(project.home), `${run}/child`).folder, join(project.folder, "saved"), { recursive: true });
  const { stdout, stderr } = await project.kunar("run", "later.ts");
  expect(stdout, stderr).toMatch(/grandchild † .*† grandchild comes from the published tests\/opus-mt-hi-en/s);
  const page = readFileSync((await project.json("report")).output, "utf8");
  expect(page).toContain("† may have seen the test set");
  expect(page).toContain("| grandchild † |");

  await project.json("export", "toy/grandchild", "exported");
  const card = readFileSync(join(project.folder, "exported", "README.md"), "utf8");
  expect(card).toContain(`| Name | ${hub.name} |\n| Revision | ${commit} |\n| Licence | mit |`);
}, 300_000);
