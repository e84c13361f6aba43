import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { followAndSend, usualPace } from "../../report/mlflow/follow.ts";
import { keyOf, storable } from "../../report/mlflow/limits.ts";
import { sendRun } from "../../report/mlflow/send.ts";
import { chosenServer } from "../../report/mlflow/server.ts";
import { filesIn, namesIn, readJson } from "../../store/disk.ts";
import { stepFinished } from "../../store/run-log.ts";
import { proxyBefore, selfSigned, startMlflow } from "../support/mlflow.ts";
import { experimentFile, isGone, numberFiles, Project, until } from "../support/project.ts";
import { newStore } from "../support/stores.ts";
import { range, smallPlan, stageRun } from "./staged-run.ts";
import { awkwardText } from "./support.ts";

let mlflow: Awaited<ReturnType<typeof startMlflow>>;
beforeAll(async () => {
  mlflow = await startMlflow();
}, 900_000);
afterAll(() => mlflow?.stop());
afterEach(() => vi.unstubAllEnvs());

const nothing = { runs: 0, params: 0, metrics: 0 };
const quickPace = { ...usualPace, lookMs: 10, restMs: 0, firstWaitMs: 10, longestWaitMs: 50 };

/** A started run of the experiment `name`, and a proxy before MLflow. */
async function stage(name, options = {}, tls = undefined) {
  const store = newStore();
  const staged = await stageRun(store, smallPlan({ name, ...options }));
  staged.start();
  const proxy = await proxyBefore(mlflow, tls);
  const serverWith = (variables) => chosenServer({ MLFLOW_TRACKING_URI: proxy.address, ...variables });
  return {
    ...staged,
    store,
    proxy,
    send: (variables) => sendRun(store, staged.run, serverWith(variables)),
    follow: (pace) => followAndSend(store, staged.run, serverWith(), { onNews() {}, pace: { ...quickPace, ...pace } }),
    async complete(updates) {
      const artifacts = {
        model: await staged.finishTraining(updates),
        compare: await staged.finishComparison([20, 45]),
      };
      staged.end("completed");
      return artifacts;
    },
  };
}

const valuesSent = ({ requests }) =>
  requests.flatMap(({ url, body }) => {
    const { run_id, metrics = [] } = url.endsWith("log-batch") ? JSON.parse(body) : {};
    return metrics.map(({ key, step }) => `${run_id} ${key} ${step}`);
  });

test("a run is mirrored as it trains, fails, resumes from a checkpoint, ends and is found cached", async () => {
  const run = await stage("life", { parameters: { scale: "small", apiKey: "sk-1" }, dropout: 0.25 });
  // It goes on from an earlier run's checkpoint, so its log lacks the first validations.
  run.validate([3, 4, 5]);
  expect(await run.send()).toMatchObject({ status: "running", report: "later" });
  let [parent, neural, word] = await mlflow.runsOf("life");
  expect(parent).toMatchObject({
    run_name: "life-1",
    params: { scale: "small", apiKey: "(hidden)", "split-urdu.dev": "5" },
  });
  expect(neural).toMatchObject({ run_name: "neural", status: "RUNNING", params: { dropout: "0.25" } });
  expect(await mlflow.stepsOf(neural)).toEqual([3, 4, 5]);

  run.log({ type: "step-failed", step: "model", message: "cannot read /home/ana/a.txt" });
  run.end("failed");
  await run.send();
  expect(await mlflow.runsOf("life")).toMatchObject([
    { status: "FAILED" },
    { status: "FAILED", tags: { "kunar.error": "cannot read …/a.txt" } },
  ]);

  run.start();
  run.validate([4, 5, 6]);
  await run.send();
  const artifacts = await run.complete(range(1, 7));
  const { url } = await run.send();
  const finished = await mlflow.runsOf("life");
  [parent, neural, word] = finished;
  const child = { status: "FINISHED", tags: { "mlflow.parentRunId": parent.run_id } };
  expect(finished).toMatchObject([{ status: "FINISHED" }, child, child]);
  expect(url).toBe(`${run.proxy.address}/#/experiments/${parent.experiment_id}/runs/${parent.run_id}`);
  expect(neural).toMatchObject({ params: { layers: "2" }, metrics: { "compare/news/chrf": 45, "best/update": 7 } });
  expect(neural.tags["kunar.error"]).toBeUndefined();
  expect(word.metrics).toMatchObject({ "compare/news/bleu": 10, "compare/news/bleu_low": 9 });
  expect(await mlflow.stepsOf(neural, "train/loss")).toEqual(range(1, 7));
  expect(await mlflow.reportOf(parent)).toContain("<bdi>neural</bdi> is best");

  run.log({ type: "run-started", version: parent.tags["kunar.version"] });
  run.log(...Object.entries(artifacts).map(([step, artifact]) => stepFinished(step, artifact, true)));
  run.end("completed");
  expect((await run.send()).added).toEqual(nothing);
  expect((await mlflow.runsOf("life")).map(({ end_time }) => end_time)).toEqual(
    finished.map(({ end_time }) => end_time),
  );
});

test("everything arrives once, though the first answer to every change is lost and two senders race", async () => {
  const run = await stage("once");
  await run.complete(range(1, 200));
  const asked = new Set();
  run.proxy.fault = ({ method, url, body }) =>
    method !== "GET" && !url.endsWith("search") && !asked.has(body) && asked.add(body) ? "lost" : undefined;
  await Promise.all([run.follow(), run.follow()]);
  const runs = await mlflow.runsOf("once");
  expect(runs.map(({ run_name, status }) => `${run_name} ${status}`)).toEqual(
    ["neural", "once-1", "word"].map((name) => `${name} FINISHED`),
  );
  expect(await mlflow.stepsOf(runs[0])).toEqual(range(1, 200));
  // This server would hide a repeated value, but not every server does.
  const sent = valuesSent(run.proxy);
  expect(sent.length).toBeGreaterThan(1200);
  expect(new Set(sent).size).toBe(sent.length);
});

test("a run that was created late, by a sender that had given up, is removed", async () => {
  const run = await stage("twins");
  await run.send();
  const before = await mlflow.runsOf("twins");
  await mlflow.api("runs/create", JSON.parse(run.proxy.requests.find(({ url }) => url.endsWith("runs/create")).body));
  expect(await mlflow.runsOf("twins")).toHaveLength(3);
  await run.send();
  expect(await mlflow.runsOf("twins")).toEqual(before);
});

test("an outage is waited out, but not for ever, and a removed store is not made again", async () => {
  const run = await stage("outage");
  run.proxy.fault = (_, response) => response.writeHead(503).end() && "held";
  const following = run.follow();
  run.validate([1, 2]);
  await run.complete([1, 2]);
  await until(() => run.proxy.requests.length > 5);
  await expect(run.follow({ patienceMs: 0 })).rejects.toThrow("answered 503");
  run.proxy.fault = () => undefined;
  expect(await following).toMatchObject({ status: "completed", report: "sent" });
  expect(await mlflow.stepsOf((await mlflow.runsOf("outage"))[0])).toEqual([1, 2]);
  rmSync(run.store.home, { recursive: true });
  await expect(run.follow()).rejects.toThrow("is gone");
  expect(namesIn(run.store.home)).toEqual([]);
});

test("names in any script, long values and many parameters are all accepted", async () => {
  const many = Object.fromEntries(range(1, 150).map((number) => [`p${number}`, "😀".repeat(7000)]));
  const run = await stage("हिंदी", { testSet: "../'chrF++' हिंदी/".repeat(30), parameters: many });
  await run.complete([1]);
  await run.send();
  const [neural, , parent] = await mlflow.runsOf("हिंदी");
  expect(Object.keys(parent.params)).toEqual(expect.arrayContaining(Object.keys(many)));
  expect(Object.entries(neural.metrics).filter(([key]) => /^compare\/.*\/chrf$/.test(key))).toEqual([
    [expect.any(String), 45],
  ]);
  expect((await run.send()).added).toEqual(nothing);
});

test("any texts make distinct keys that MLflow takes, and values that it gives back", async () => {
  const text = fc.oneof(
    awkwardText,
    fc.string({ unit: "binary", maxLength: 300, size: "max" }),
    fc.constantFrom("", ".", ".."),
  );
  const texts = [...new Set(fc.sample(text, 100))];
  const params = texts.map((text) => ({ key: keyOf(text, text, text), value: storable(text) }));
  const { experiment_id } = await mlflow.api("experiments/create", { name: "keys" });
  const { run } = await mlflow.api("runs/create", { experiment_id });
  expect(await mlflow.api("runs/log-batch", { run_id: run.info.run_id, params })).toEqual({});
  const [stored] = await mlflow.runsOf("keys");
  expect(Object.keys(stored.params)).toHaveLength(texts.length);
  expect(params.filter(({ key, value }) => stored.params[key] !== value)).toEqual([]);
});

test("the experiment variables are honoured, and a report stays here if artifacts are kept elsewhere", async () => {
  const run = await stage("unused");
  run.end("paused");
  const elsewhere = await proxyBefore(mlflow);
  const artifact_location = `${elsewhere.address}/api/2.0/mlflow-artifacts/artifacts/x`;
  const { experiment_id } = await mlflow.api("experiments/create", { name: "theirs", artifact_location });
  expect((await run.send({ MLFLOW_EXPERIMENT_ID: experiment_id })).report).toBe("not accepted");
  expect(elsewhere.requests).toEqual([]);
  await run.send({ MLFLOW_EXPERIMENT_NAME: "a & b" });
  const counts = await Promise.all(
    ["theirs", "a & b", "unused"].map(async (name) => (await mlflow.runsOf(name)).length),
  );
  expect(counts).toEqual([2, 2, 0]);
  await expect(run.send({ MLFLOW_EXPERIMENT_ID: experiment_id, MLFLOW_EXPERIMENT_NAME: "a & b" })).rejects.toThrow(
    "Unset one",
  );
  await mlflow.api("experiments/delete", { experiment_id });
  await expect(run.send({ MLFLOW_EXPERIMENT_NAME: "theirs" })).rejects.toThrow("Restore it");
});

test("credentials go to the named server alone, and into no message", async () => {
  const run = await stage("secrets");
  const elsewhere = await proxyBefore(mlflow);
  const token = { MLFLOW_TRACKING_TOKEN: "open-sesame" };
  run.proxy.fault = (_, response) => response.writeHead(307, { location: elsewhere.address }).end() && "held";
  await expect(run.send(token)).rejects.toThrow("follows no redirect");
  expect(elsewhere.requests).toEqual([]);

  run.proxy.fault = ({ headers }, response) =>
    response.writeHead(403).end(JSON.stringify({ message: `not ${headers.authorization}` })) && "held";
  const basic = `Basic ${btoa("ana:p@ss")}`;
  for (const [variables, header] of [
    [token, "Bearer open-sesame"],
    [{ ...token, MLFLOW_TRACKING_USERNAME: "ana", MLFLOW_TRACKING_PASSWORD: "p@ss" }, basic],
    [{ MLFLOW_TRACKING_URI: run.proxy.address.replace("//", "//ana:p%40ss@") }, basic],
  ]) {
    const { message } = await run.send(variables).catch((error) => error);
    expect(message).toBe(`MLflow at ${run.proxy.address} answered 403. not ${header.split(" ")[0]} …`);
    expect(run.proxy.requests.at(-1).headers.authorization).toBe(header);
  }
  await expect(run.follow()).rejects.toThrow("answered 403");
});

test.each([
  "sqlite:///secret.db",
  "./secret",
  "databricks",
  "http://ana:1/secret@localhost",
  "http://localhost?secret",
])("the address %s is refused without being quoted", (MLFLOW_TRACKING_URI) =>
  expect(() => chosenServer({ MLFLOW_TRACKING_URI })).toThrow(/^(?!.*secret).*mlflow server/),
);

test("TLS checks the server's certificate, and shows the client's", async () => {
  const { path, pem } = selfSigned(mlflow);
  const run = await stage("tls", {}, { key: pem, cert: pem, ca: pem, requestCert: true });
  const [ours, theirs] = [{ MLFLOW_TRACKING_CLIENT_CERT_PATH: path }, { MLFLOW_TRACKING_SERVER_CERT_PATH: path }];
  await expect(run.send(ours)).rejects.toThrow("no secure connection");
  await expect(run.send(theirs)).rejects.toThrow();
  expect(run.proxy.requests).toEqual([]);
  expect((await run.send({ ...ours, ...theirs })).added.runs).toBe(2);
  expect((await run.send({ ...ours, MLFLOW_TRACKING_INSECURE_TLS: "true" })).added).toEqual(nothing);
});

test("the commands: a silent server holds up no run, and what was missed is sent later", async () => {
  const body = `const data = corpus("numbers", "xx");
    return compare({ model: train("model", data, { ...tiny, maxSteps: 30, validateEvery: 10 }) }, data.test, { beam: set.beam });`;
  const project = Project.forThisTest({
    ...numberFiles("numbers", "xx", 120),
    "toy.ts": experimentFile(body, { beam: 1 }),
  });
  const notes = join(project.home, "local", "trackers");
  const trackers = () =>
    namesIn(notes)
      .map((name) => readJson(join(notes, name)).pid)
      .filter((pid) => !isGone(pid));
  vi.stubEnv("MLFLOW_TRACKING_URI", "");
  expect(await project.kunar("track")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("MLFLOW_TRACKING_URI"),
  });

  const proxy = await proxyBefore(mlflow);
  vi.stubEnv("MLFLOW_TRACKING_URI", proxy.address);
  vi.stubEnv("MLFLOW_TRACKING_TOKEN", "open-sesame");
  proxy.fault = () => "held";
  const first = await project.kunar("run", "toy.ts");
  expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining("kunar track toy-1") });
  expect(trackers()).toHaveLength(1);

  // Its training is cached, and the command is gone long before the server is back.
  proxy.fault = () => "down";
  await project.json("run", "toy.ts", "--set", "beam=2", "--detach");
  await until(() => project.events("toy-2", { type: "run-ended" }).length > 0);
  proxy.fault = () => undefined;
  await until(async () =>
    (await mlflow.runsOf("toy")).some(({ tags }) => tags["kunar.run"] === "toy-2" && tags["kunar.report"]),
  );

  await project.json("stop");
  expect(trackers()).toEqual([]);
  const receipts = await project.json("track", "--all");
  expect(receipts).toMatchObject([
    { run: "toy-1", report: "sent" },
    { run: "toy-2", added: nothing },
  ]);
  const runs = await mlflow.runsOf("toy");
  expect(runs.map(({ run_name }) => run_name)).toEqual(["model", "model", "toy-1", "toy-2"]);
  for (const model of runs.slice(0, 2)) {
    expect(await mlflow.stepsOf(model)).toEqual([10, 20, 30]);
    expect(model.metrics["compare/numbers/chrf"]).toBeGreaterThanOrEqual(0);
  }

  expect((await project.kunar("resume", "--foreground")).code).toBe(0);
  expect(trackers()).toEqual([]);
  expect(
    filesIn(project.home).filter((file) => readFileSync(join(project.home, file)).includes("open-sesame")),
  ).toEqual([]);
}, 300_000);
