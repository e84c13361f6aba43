// Takes generated pairs from files to the first training update through the real command, and says what that cost.
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { table } from "../cli/format.ts";
import { formatCount } from "../datasets/counts.ts";
import { type LoggedEvent, logReader } from "../store/run-log.ts";
import { Store } from "../store/store.ts";
import { packageRoot } from "../toolchain/package-root.ts";
import { generatedPairs, writePairFiles } from "./pair-files.ts";
import { ProcessWatch } from "./process-watch.ts";
import { kunar } from "./programs.ts";

const options = new Command("npx jiti bench/scale.ts")
  .option("--pairs <count>", "the size of the corpus", Number, 400_000)
  .option("--files <count>", "the pairs of files that it comes in", Number, 8)
  .option("--kill", "kill every process partway through split, and run again")
  .parse()
  .opts<{ pairs: number; files: number; kill?: boolean }>();

const experiment = `
  import { experiment, filter, normalize, presets, read, split, subwords, train } from "kunar";
  export default experiment("scale", () => {
    const corpus = read("data", { name: "hindi", source: "hi", target: "en" });
    const hindi = split(filter(normalize(corpus)), { dev: 100, test: 11_900 });
    const vocabulary = subwords([hindi], { size: 32_768 });
    return train("parent", hindi, { ...presets.tiny, vocabulary, maxSteps: 1, stopOn: "perplexity" });
  });`;

const folder = mkdtempSync(join(tmpdir(), "kunar-scale-"));
const store = new Store(join(folder, ".kunar"));
const watch = new ProcessWatch(store);
const newEvents = logReader(store, "scale-1");
const events: LoggedEvent[] = [];
const interrupted = new AbortController();
process.on("SIGINT", () => interrupted.abort());

function writeProject(): void {
  mkdirSync(join(folder, "data"));
  const nextPair = generatedPairs();
  const pairsBefore = (file: number) => Math.floor((options.pairs * file) / options.files);
  for (let file = 0; file < options.files; file++) {
    writePairFiles(join(folder, "data", `crawl${file}`), pairsBefore(file + 1) - pairsBefore(file), nextPair);
  }
  writeFileSync(join(folder, "scale.ts"), experiment);
  writeFileSync(join(folder, "temporal.config.ts"), `export default { cores: 2, device: "cpu" };`);
}

/** Runs the experiment to its end, or until `shouldKill`. Returns whether it was killed. */
async function run(shouldKill = () => false): Promise<boolean> {
  const command = spawn(process.execPath, [join(packageRoot, "bin", "kunar.js"), "run", "scale.ts"], {
    cwd: folder,
    env: { ...process.env, KUNAR_HOME: store.home },
    stdio: ["ignore", "ignore", "inherit"],
  });
  while (command.exitCode === null && command.signalCode === null) {
    await sleep(500, undefined, { signal: interrupted.signal });
    const processes = watch.look(command.pid!);
    events.push(...newEvents());
    if (!shouldKill()) continue;
    for (const pid of processes) killIfAlive(pid);
    return true;
  }
  if (command.exitCode !== 0) throw new Error("The run failed.");
  return false;
}

function killIfAlive(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It went with its parent.
  }
}

const finishedShards = (step: string) =>
  events.filter((event) => event.type === "shard-finished" && event.step === step).length;

/** Split has two shards for each part, so this is a quarter of its way, and about half of the run's. */
const isHalfway = () => finishedShards("split-hindi") > finishedShards("normalize-hindi") / 2;

function stepTimes(): string[][] {
  return events.flatMap((event) => {
    if (event.type !== "step-finished" || event.cached) return [];
    const start = events.find((other) => other.type === "attempt-started" && other.step === event.step)!;
    return [[event.step, ((Date.parse(event.time) - Date.parse(start.time)) / 1000).toFixed(1), event.summary]];
  });
}

function reportRepeats(): void {
  const [started, finished] = [new Set<string>(), new Set<string>()];
  const [redone, repeated]: [string[], string[]] = [[], []];
  for (const event of events) {
    if (!("step" in event)) continue;
    const work = "shard" in event ? `${event.step} shard ${event.shard}` : event.step;
    if (event.type === "shard-finished" || event.type === "step-finished") finished.add(work);
    if (event.type !== "attempt-started") continue;
    if (finished.has(work)) repeated.push(work);
    else if (started.has(work) && event.shard !== undefined) redone.push(work);
    started.add(work);
  }
  console.log(`Unfinished shards started again after the kill: ${redone.join(", ") || "none"}`);
  console.log(`Finished shards or steps that ran again: ${repeated.join(", ") || "none"}`);
  if (repeated.length > 0) process.exitCode = 1;
}

try {
  writeProject();
  const started = performance.now();
  if (options.kill && !(await run(isHalfway))) throw new Error("The run ended before the kill. Use more pairs.");
  await run();
  const seconds = (performance.now() - started) / 1000;
  console.log(table([["Step", "Seconds", "Result"], ...stepTimes()], [1]).join("\n"));
  console.log(
    `${formatCount(options.pairs)} pairs: ${seconds.toFixed(1)} s in all, about ${watch.processorSeconds} processor ` +
      `seconds, peak memory ${(watch.peakBytes / 1e9).toFixed(2)} GB`,
  );
  if (options.kill) reportRepeats();
} finally {
  await kunar(["stop"], folder).finally(() => rmSync(folder, { recursive: true, force: true }));
}
