// Times every command and every kind of step, through the command line, on an input and on one ten times as large.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { formatCount } from "../datasets/counts.ts";
import { stepKinds } from "../plan/kinds.ts";
import type { Attempt } from "../store/attempts.ts";
import type { StepState } from "../store/run-state.ts";
import { packageRoot } from "../toolchain/package-root.ts";
import { writeUntranslated } from "./commands-drafts-project.ts";
import { writeProject } from "./commands-project.ts";
import { writeWordsProject } from "./commands-words-project.ts";

const { pairs, mlflow } = new Command("npx jiti bench/commands.ts")
  .option("--pairs <count>", "the smaller input, a multiple of 20", Number, 20_000)
  .option("--mlflow <address>", "a server to time `track` with; it gets two runs")
  .parse()
  .opts<{ pairs: number; mlflow?: string }>();

type Times = Map<string, number>;

/** `until` ends a server once it has said that. */
async function kunar(folder: string, line: string, { input = "", until }: { input?: string; until?: RegExp } = {}) {
  const env = { ...process.env, KUNAR_HOME: "", KUNAR_OPUS_API: "", KUNAR_LLM_KEY: "", MLFLOW_TRACKING_URI: "" };
  if (line === "track") env.MLFLOW_TRACKING_URI = mlflow!;
  const started = performance.now();
  const child = spawn(process.execPath, [join(packageRoot, "bin", "kunar.js"), ...line.split(" ")], {
    cwd: folder,
    env,
  });
  const output = { stdout: "", stderr: "" };
  let ready: number | undefined;
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] += text;
      if (ready !== undefined || !until?.test(output[stream])) return;
      ready = performance.now();
      child.kill();
    });
  }
  child.stdin.end(input);
  const [code] = await once(child, "close");
  if (code !== 0 && ready === undefined) throw new Error(`kunar ${line} failed:\n${output.stderr}`);
  return { stdout: output.stdout, seconds: ((ready ?? performance.now()) - started) / 1000 };
}

async function timeCommands(folder: string, known: string[]): Promise<Times> {
  const times: Times = new Map();
  async function time(name: string, rest = "", options?: Parameters<typeof kunar>[2]) {
    const [command] = name.split(",") as [string];
    if (!known.includes(command) && command !== "--help") return;
    console.error(`kunar ${command} ${rest}`);
    times.set(name, (await kunar(folder, `${command} ${rest}`.trim(), options)).seconds);
  }
  const languages = "--source hi --target en";
  const test = { input: readFileSync(join(folder, "test.hi"), "utf8") };
  const listening = { until: /http:\/\// };

  await time("--help");
  await time("init", `new data/main.hi data/main.en ${languages}`);
  await time("inspect, a file", "data/main.hi");
  await time("read", `data ${languages}`);
  await time("align", "words/story.en words/story.zh");
  await time("plan", "all.ts");
  await time("prepare", "all.ts");
  await time("run", "all.ts");
  await time("run, all cached", "all.ts");
  for (const command of ["status", "runs", "history", "logs", "report", "doctor", "gc"]) await time(command);
  await time("inspect, a step", "all-1/filter-main");
  await time("ui", "", listening);
  if (mlflow) await time("track");
  await time("score", "crawl.en --ref crawl.en");
  await time("translate", "all-1/child", test);
  await time("export", "all-1/child exported");
  await time("translate, exported", "exported", test);
  await time("translate, exported, one line", "exported", { input: "एक वाक्य\n" });
  writeUntranslated(folder);
  await time("translate, an ELAN file", "exported drafts/story.eaf");
  await time("translate, a table", "exported drafts/table.tsv");
  await time("translate, a text file", "exported test.hi --output drafts");
  await time("read, with drafted copies", `drafts ${languages}`);
  await time("serve", "exported --port 0", listening);
  await kunar(folder, "run all.ts --set kind=saved");
  await time("run, words", "words.ts");
  await time("export, vectors", "words-1/wordVectors-learnt learnt.vec");

  await time("run, detached", "all.ts --set kind=endless --detach");
  await untilTraining(folder);
  await time("pause");
  await time("resume, detached", "--detach");
  await untilTraining(folder);
  await time("cancel");
  const { worker } = JSON.parse((await kunar(folder, "resume --detach --json")).stdout);
  await untilTraining(folder);
  await time("finish", "parent");
  // It serves another store, in which there is nothing to do.
  const joining = await kunar(join(folder, "new"), `worker --address ${worker.address}`, { until: /Queues/ });
  times.set("worker", joining.seconds);
  await time("stop");
  return times;
}

async function untilTraining(folder: string): Promise<void> {
  for (;;) {
    const { status, steps } = JSON.parse((await kunar(folder, "status --json")).stdout);
    if (status !== "running") throw new Error(`The endless training is ${status}.`);
    if (steps.some(({ progress }: StepState) => progress)) return;
    await sleep(500);
  }
}

/** The time in attempts, summed over shards and steps, and so without any wait for a core. A kind counts in its first run. */
async function timeSteps(folder: string): Promise<Times> {
  const times: Times = new Map();
  for (const run of ["all-1", "all-2", "words-1"]) {
    const ask = async (command: string) => JSON.parse((await kunar(folder, `${command} ${run} --json`)).stdout);
    const kinds = new Map<string, string>((await ask("status")).steps.map(({ name, kind }: StepState) => [name, kind]));
    const earlier = new Set(times.keys());
    for (const { step, started, lastSeen } of (await ask("history")).attempts as Attempt[]) {
      const kind = kinds.get(step)!;
      if (!earlier.has(kind))
        times.set(kind, (times.get(kind) ?? 0) + (Date.parse(lastSeen) - Date.parse(started)) / 1000);
    }
  }
  return times;
}

async function measure(size: number, known: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "kunar-commands-"));
  const services = await writeProject(folder, size);
  writeWordsProject(folder, size);
  try {
    return { commands: await timeCommands(folder, known), steps: await timeSteps(folder) };
  } finally {
    services.close();
    await kunar(folder, "stop").finally(() => rmSync(folder, { recursive: true, force: true }));
  }
}

function printTable(heading: string, small: Times, large: Times, all: string[]): void {
  console.log(`| ${heading} | ${formatCount(pairs)} pairs | ${formatCount(10 * pairs)} pairs | Growth |`);
  console.log("| --- | --- | --- | --- |");
  for (const [name, seconds] of small) {
    const more = large.get(name)!;
    const label = name.replace(/^[^,]+/, "`$&`");
    console.log(`| ${label} | ${seconds.toFixed(2)} | ${more.toFixed(2)} | ${(more / seconds).toFixed(1)} |`);
  }
  const missing = all.filter((name) => ![...small.keys()].some((timed) => timed.split(",")[0] === name));
  console.log(missing.length > 0 ? `\nNot timed: ${missing.join(", ")}.\n` : "");
}

const help = (await kunar(packageRoot, "--help")).stdout.split("Commands:")[1]!;
const known = [...help.matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name!).filter((name) => name !== "help");
const [small, large] = [await measure(pairs, known), await measure(10 * pairs, known)];
printTable("Command, in seconds", small.commands, large.commands, known);
printTable("Step, in seconds", small.steps, large.steps, Object.keys(stepKinds));
