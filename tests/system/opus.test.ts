import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { numberPairs, recording } from "../support/elan.ts";
import { OpusServer } from "../support/opus-server.ts";
import { computedSteps, configFile, Project, stepOf } from "../support/project.ts";

// It would override the local server's address.
vi.stubEnv("KUNAR_OPUS_API", "");

const projectFor = (server, filterOptions = "{}") =>
  Project.forThisTest({
    "temporal.config.ts": configFile({ opusApi: server.api }),
    "crawl.ts": `
      import { experiment, filter, opus } from "kunar";
      export default experiment("crawl", () => filter(opus({ source: "hi", target: "en" }), ${filterOptions}));`,
    "rules/keep.ts": `import { banned } from "./banned"; export default (row: any) => row.target !== banned;`,
    "rules/banned.ts": `export const banned: string = "five";`,
  });

test("a run keeps its versions and its own function, whatever OPUS and the user's folder do later", async () => {
  const server = await OpusServer.forThisTest();
  const books = server.publish("Books", "v1", { hi: ["एक", "दो", ""], en: ["one", "two", "three"] });
  const talks = server.publish("TED2020", "v1", { hi: ["एक", "चार", "पाँच"], en: ["one", "four", "five"] });
  server.faults[books] = [{ cutAfter: 100 }, { status: 429, headers: { "retry-after": "0" } }];
  server.faults[talks] = [{ status: 503 }, { cutAfter: 100 }, { status: 404 }];
  const project = projectFor(server, '{ custom: "rules/keep.ts" }');

  expect((await project.kunar("plan", "crawl.ts")).stdout).toMatch(/TED2020 +v1 +3 +1 kB\nTotal +6 +2 kB/);
  const failed = await project.kunar("run", "crawl.ts");
  expect(failed.code).toBe(1);
  expect(failed.stderr).toMatch(/opus hi-en: TED2020 v1 could not be downloaded .*404.*exclude: \["TED2020"\]/);

  server.publish("TED2020", "v2", { hi: ["नया"], en: ["new"] });
  server.publish("Newcomer", "v1", { hi: ["और"], en: ["more"] });
  const versions = { Books: "v1", TED2020: "v1" };
  const { corpora } = stepOf(await project.json("plan", "crawl.ts"), "opus-hi-en");
  expect(corpora.map(({ corpus, version }) => [corpus, version])).toEqual(Object.entries(versions));

  const rules = join(project.folder, "rules");
  renameSync(rules, `${rules}-gone`);
  await project.json("resume");
  const status = await project.json("status");
  expect(stepOf(status, "opus-hi-en").details.versions).toEqual(versions);
  expect(stepOf(status, "filter-hi-en").details).toMatchObject({
    byCorpus: { Books: { before: 3, after: 2 }, TED2020: { before: 3, after: 1 } },
    reasons: { empty: 1, duplicate: 1, custom: 1 },
  });
  expect(server.requestsFor(talks).at(-1)).toMatchObject({ status: 206, range: "bytes=100-" });

  server.close();
  renameSync(`${rules}-gone`, rules);
  const again = await project.json("run", "crawl.ts");
  expect([again.run, computedSteps(again)]).toEqual(["crawl-1", []]);
  project.write({ "rules/banned.ts": `export const banned = "four";` });
  expect(stepOf(await project.json("plan", "crawl.ts"), "filter-hi-en").reasons).toEqual(["the file keep.ts changed"]);
});

test("init's experiment plans its parent on OPUS", async () => {
  const server = await OpusServer.forThisTest();
  const hindi = numberPairs("कखगघचछजझटठ", 60, 500_009);
  server.publish("Books", "v1", { hi: hindi.map(([source]) => source), en: hindi.map(([, target]) => target) });
  const project = projectFor(server);
  project.write({ "a.eaf": recording(20) });
  await project.json("init", "--parent-language", "hi");
  const plan = await project.json("plan", "experiment.ts");
  expect(stepOf(plan, "opus-hi").corpora).toMatchObject([{ corpus: "Books", pairs: 60 }]);
  expect(stepOf(plan, "parent").kind).toBe("train");
});

test("without OPUS, plan checks the rest and says so, and run fails with one message", async () => {
  const server = await OpusServer.forThisTest();
  server.faults["/opusapi/"] = Array(3).fill({ status: 403 });
  const project = projectFor(server);
  const [plan, run, mistaken] = await Promise.all([
    project.kunar("plan", "crawl.ts"),
    project.kunar("run", "crawl.ts"),
    projectFor(server, '{ custom: "missing.ts" }').kunar("plan", "crawl.ts"),
  ]);
  expect(plan).toMatchObject({ code: 0, stdout: expect.stringMatching(/unknown: OPUS could not be asked\nfilter/) });
  expect(run).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^kunar: opus hi-en: OPUS could not be asked.*\n$/),
  });
  expect(mistaken).toMatchObject({ code: 1, stderr: expect.stringContaining("there is no module missing.ts") });
});
