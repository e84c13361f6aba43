import { appendFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { emptyNetwork, hasNamespaces, useSmallDisk } from "../support/namespaces.ts";
import { OpusServer } from "../support/opus-server.ts";
import { computedSteps, configFile, Project, stepOf } from "../support/project.ts";
import { releasedProject, snapshotOf } from "../support/released-store.ts";
import { writeFiles } from "../support/stores.ts";

// It would override the local server's address.
vi.stubEnv("KUNAR_OPUS_API", "");

const problemsIn = ({ stdout }) => JSON.parse(stdout).checks.filter(({ status }) => status === "problem");

test("doctor finds damage, and after a repair the same results are computed again", async () => {
  const project = releasedProject();
  const before = await project.json("status", "numbers-1");
  const artifact = (step, ...rest) => join(project.home, "artifacts", stepOf(before, step).key, ...rest);
  const [part] = readdirSync(artifact("split-numbers", "dev"));
  appendFileSync(artifact("split-numbers", "dev", part), "rot");
  writeFileSync(artifact("lexicon-numbers", "manifest.json"), "{");
  const copy = readdirSync(join(project.home, "files")).find((name) => name.length === 64);
  appendFileSync(join(project.home, "files", copy), "rot");

  expect((await project.kunar("status", "numbers-1")).stdout).toContain("no longer has the result of lexicon numbers");
  expect((await project.kunar("gc", "--yes")).stderr).toContain("Run: kunar doctor");
  const found = await project.kunar("doctor", "--json");
  expect(found.code).toBe(1);
  expect(JSON.parse(found.stdout).checks).toContainEqual({ name: "libtorch", status: "ok", text: "computes on cpu" });
  expect(
    problemsIn(found)
      .map(({ text }) => text.replace(/numbers\.(xx|en)/, "FILE"))
      .sort(),
  ).toEqual([
    "the copy of FILE: it has changed",
    "the result of numbers-2/lexicon-numbers: its manifest is damaged",
    `the result of numbers-2/split-numbers: dev/${part} has changed`,
  ]);
  expect(existsSync(artifact("split-numbers"))).toBe(true);

  await project.json("doctor", "--repair");
  // The interrupted training has no key while its data is gone, and must keep its checkpoint all the same.
  expect((await project.json("gc")).items.filter(({ kind }) => kind !== "temporary")).toEqual([]);
  const after = await project.json("run", "numbers.ts", "--foreground");
  expect(computedSteps(after)).toEqual(["split-numbers", "lexicon-numbers"]);
  expect(after.steps.map((step) => step.artifact)).toEqual(before.steps.map((step) => step.artifact));
  expect((await project.json("doctor")).ok).toBe(true);
});

test("doctor names a missing card, server and PyTorch, each with its remedy", async () => {
  const closed = await OpusServer.forThisTest();
  closed.close();
  const settings = { device: "cuda:99", address: new URL(closed.origin).host, pytorch: "nowhere" };
  const project = Project.forThisTest({ "temporal.config.ts": configFile(settings) });
  expect(problemsIn(await project.kunar("doctor", "--json"))).toMatchObject([
    { name: "device", text: expect.stringContaining('Set it to "auto"') },
    { name: "libtorch", text: expect.stringContaining("Name the folder") },
    { name: "server", text: expect.stringContaining("temporal.config.ts") },
  ]);
  expect(existsSync(project.home)).toBe(false);
});

test("gc removes only when told to, frees what it said, and leaves the other run whole", async () => {
  const project = releasedProject();
  const untouched = snapshotOf(project.home);
  const shown = await project.json("gc", "--drop", "numbers-2");
  expect(shown.items.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["runs", "checkpoints"]));
  expect(snapshotOf(project.home)).toEqual(untouched);
  expect((await project.kunar("gc", "--drop", "numbers", "--yes")).stderr).toContain('no run with the id "numbers"');

  expect(await project.json("gc", "--drop", "numbers-2", "--yes")).toEqual({ ...shown, removed: true });
  await project.json("gc", "--checkpoints", "--yes");
  expect(readdirSync(join(project.home, "checkpoints"), { recursive: true }).join()).not.toContain("update-");
  expect(computedSteps(await project.json("run", "numbers.ts"))).toEqual([]);
  expect((await project.json("prepare", "numbers.ts", "--set", "seed=2")).run).toBe("numbers-3");
});

test("gc works on a full disk", async () => {
  const project = Project.forThisTest({});
  const canFill = hasNamespaces();
  const removeDisk = canFill ? await useSmallDisk(project, 1) : () => {};
  const unused = `files/${"a".repeat(64)}`;
  writeFiles(project.home, { "store.json": '{"format":1,"id":"full"}' });
  const fill = () => writeFiles(project.home, { [unused]: "x".repeat(2_000_000) });
  if (canFill) expect(fill).toThrow("ENOSPC");
  else fill();
  expect((await project.json("gc", "--yes")).bytes).toBeGreaterThan(900_000);
  expect(readdirSync(join(project.home, "files"))).toEqual([]);
  project.prefix = [];
  removeDisk();
});

test("after prepare, a run needs no network", async () => {
  const server = await OpusServer.forThisTest();
  server.publish("Books", "v1", { hi: ["एक", "दो"], en: ["one", "two"] });
  const talks = server.publish("TED2020", "v1", { hi: ["चार"], en: ["four"] });
  server.faults[talks] = [{ status: 200, body: "not an archive" }];
  const project = Project.forThisTest({
    "temporal.config.ts": configFile({ opusApi: server.api }),
    "crawl.ts": `
      import { experiment, filter, opus } from "kunar";
      export default experiment("crawl", () => filter(opus({ source: "hi", target: "en" })));`,
  });
  expect((await project.json("plan", "crawl.ts")).estimate.downloadBytes).toBe(2000);
  expect((await project.kunar("prepare", "crawl.ts")).stderr).toMatch(/TED2020 v1 cannot be read.*kunar prepare/);
  const prepared = await project.json("prepare", "crawl.ts", "--device", "cuda");
  expect(prepared).toMatchObject({ device: "cuda:0", archives: [{ corpus: "Books" }, { corpus: "TED2020" }] });
  server.close();
  if (hasNamespaces()) {
    const network = await emptyNetwork();
    const usual = project.prefix;
    project.prefix = network.prefix;
    onTestFinished(() => {
      project.prefix = usual;
      network.end();
    });
  }

  expect((await project.json("status")).status).toBe("prepared");
  expect((await project.json("gc", "--downloads", "--yes")).items).toEqual([]);
  expect((await project.json("plan", "crawl.ts")).estimate.downloadBytes).toBe(0);
  const result = await project.json("run", "crawl.ts", "--foreground");
  expect([result.run, stepOf(result, "opus-hi-en").details.rows]).toEqual([prepared.run, 3]);
  expect((await project.json("gc", "--downloads")).items).toMatchObject([{ kind: "downloads" }, { kind: "downloads" }]);
});
