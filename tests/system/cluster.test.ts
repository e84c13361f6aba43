// Two workers and one outside server, over mutual TLS with an API key. KUNAR_NAMESPACES=1 gives each its own network.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { filesIn } from "../../store/disk.ts";
import { currentState } from "../../store/run-state.ts";
import { findRun } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import { makeCertificates, startServer, startTlsFront } from "../support/cluster.ts";
import { emptyNetwork, linkedNetwork } from "../support/namespaces.ts";
import { configFile, digestsOf, experimentFile, numberFiles, Project, until } from "../support/project.ts";
import { testFolder, writeFiles } from "../support/stores.ts";

const run = "toy-1";
const apiKey = "a-secret-of-the-cluster";
const files = {
  ...numberFiles("numbers", "hi", 200),
  "toy.ts": experimentFile(`
    const data = corpus("numbers", "hi");
    for (const seed of [1, 2]) train("seed" + seed, data, { ...tiny, seed, maxSteps: 150, checkpointSeconds: 0.02 });`),
};

test("both workers get work, and one that is cut off hands its training over", async () => {
  const unbroken = Project.forThisTest(files).json("run", "toy.ts");
  const hub = process.env.KUNAR_NAMESPACES ? await emptyNetwork() : { prefix: [], end() {} };
  onTestFinished(hub.end);
  const upstream = await startServer(hub.prefix);
  const { folder, tls } = makeCertificates();
  const openFront = (host) => startTlsFront({ folder, upstream, apiKey, host, prefix: hub.prefix });
  const settings = { tls, apiKey, silenceSeconds: 4 };
  const { address } = await openFront();
  const project = Project.forThisTest(files);
  project.prefix = hub.prefix;

  for (const wrong of [{ apiKey: "another-key" }, { tls: { ca: tls.ca, serverName: tls.serverName } }]) {
    project.write({ "temporal.config.ts": configFile({ ...settings, address, queues: [], ...wrong }) });
    const { code, stderr } = await project.kunar("run", "toy.ts", "--detach");
    expect([code, stderr]).toEqual([1, expect.stringContaining(address)]);
  }
  project.write({ "temporal.config.ts": configFile({ ...settings, address, queues: [] }) });
  await project.json("run", "toy.ts", "--detach");
  const state = () => currentState(new Store(project.home), findRun(new Store(project.home)));
  expect(state()).toMatchObject({ status: "interrupted", waitingFor: ["data"] });

  // Each has a folder of its own, with nothing but its settings.
  async function joinWorker(number, ...queues) {
    const network = process.env.KUNAR_NAMESPACES ? await linkedNetwork(hub, number) : undefined;
    if (network) onTestFinished(network.end);
    const front = await openFront(network?.gateway);
    const cwd = writeFiles(testFolder(), { "temporal.config.ts": configFile({ ...settings, address: front.address }) });
    const place = { cwd, prefix: network?.prefix, env: { KUNAR_HOME: project.home } };
    const { child, output } = await project.startWorker(place, "--queue", ...queues);
    return { pid: child.pid, output, cut: network?.cut ?? front.end };
  }
  const attemptAt = (index) =>
    project.events(run, { type: "attempt-started" }).filter(({ step }) => /^seed/.test(step))[index];
  /** Held still, because so short a training would end at once. */
  async function holdTraining(index) {
    const attempt = await until(() => attemptAt(index));
    await until(() => project.events(run, { step: attempt.step, event: "checkpoint" }).length > 0);
    process.kill(attempt.pid, "SIGSTOP");
    return attempt;
  }

  const first = await joinWorker(1, "data", "models");
  const held = await holdTraining(0);
  const second = await joinWorker(2, "models");
  expect([held.worker.pid, (await until(() => attemptAt(1))).worker.pid]).toEqual([first.pid, second.pid]);

  first.cut();
  await until(() => project.events(run, { step: held.step, event: "handover" }).length > 0);
  await new Promise((resolve) => setTimeout(resolve, 1000));
  process.kill(held.pid, "SIGCONT");
  const result = await project.json("resume");
  expect(digestsOf(result)).toEqual(digestsOf(await unbroken));
  expect(project.events(run, { step: held.step, type: "attempt-started" }).at(-1).worker.pid).toBe(second.pid);
  expect(project.events(run, { step: held.step, event: "resumed" })).not.toEqual([]);

  const written = filesIn(project.home).map((path) => readFileSync(join(project.home, path), "latin1"));
  const secrets = [apiKey, readFileSync(tls.key, "latin1").split("\n")[1]];
  const seen = [...written, first.output.stderr, second.output.stderr, JSON.stringify(result)];
  expect(seen.filter((text) => secrets.some((secret) => text.includes(secret)))).toEqual([]);
}, 300_000);
