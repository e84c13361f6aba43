// A user's folder, driven through the compiled command line.
import { spawn } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import { startOf } from "../../store/processes.ts";
import { readLog } from "../../store/run-log.ts";
import { Store } from "../../store/store.ts";
import { readyWorker } from "../../workers/worker-record.ts";
import { writeFiles } from "./stores.ts";

const program = fileURLToPath(new URL("../../bin/kunar.js", import.meta.url));

export const configFile = (settings = {}) =>
  `export default ${JSON.stringify({ cores: 1, device: "cpu", ...settings })};`;

export const experimentFile = (body, parameters = {}) => `
  import { compare, experiment, filter, model, normalize, presets, read, split, subwords, train } from "kunar";
  const corpus = (name, source) => split(read(name, { name, source, target: "en" }), { dev: 10, test: 10 });
  const tiny = { ...presets.tiny, layers: 1, width: 32, heads: 2, feedForward: 64, batchTokens: 256, warmup: 20, learningRate: 0.01 };
  export default experiment("toy", ${JSON.stringify(parameters)}, (set) => { ${body} });`;

const english = "zero one two three four five six seven eight nine".split(" ");

/** Numbers spelt digit by digit, as the files PREFIX.LANGUAGE and PREFIX.en. */
export function numberFiles(prefix, language, count, first = 10_007) {
  const numbers = Array.from({ length: count }, (_, index) => [...String(first + index * 7919)]);
  const lines = (spell) => numbers.map((digits) => `${digits.map(spell).join(" ")}\n`).join("");
  return {
    [`${prefix}.${language}`]: lines((digit) => language[0] + "abcdefghij"[digit]),
    [`${prefix}.en`]: lines((digit) => english[digit]),
  };
}

export const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 20 });

export const isGone = (pid) => startOf(pid) === undefined;

export class Project {
  constructor(files) {
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), "kunar project ")));
    this.home = join(this.folder, ".kunar");
    this.write({ "temporal.config.ts": configFile(), ...files });
  }

  static forThisTest(files) {
    const project = new Project(files);
    onTestFinished(() => project.remove());
    return project;
  }

  write(files) {
    writeFiles(this.folder, files);
  }

  start(...args) {
    const env = { ...process.env, KUNAR_HOME: "", KUNAR_DEBUG: "" };
    const child = spawn(process.execPath, [program, ...args], { cwd: this.folder, env });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (chunk) => {
        output[name] += chunk;
      });
    }
    const result = new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output })));
    return { child, output, result };
  }

  kunar(...args) {
    const { child, result } = this.start(...args);
    child.stdin.end();
    return result;
  }

  /** The result of a command that must succeed. */
  async json(...args) {
    const { code, stdout, stderr } = await this.kunar(...args, "--json");
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  events(run, match = {}) {
    const matches = (event) => Object.entries(match).every(([name, value]) => event[name] === value);
    return readLog(new Store(this.home), run).filter(matches);
  }

  /** Waits until a training that was started since the last call has saved a checkpoint. Names the processes. */
  async nextCheckpoint(run) {
    const attempt = await until(() => {
      const events = this.events(run);
      const start = events.findLastIndex(({ type }) => type === "attempt-started");
      const saved = events.findLastIndex(({ event }) => event === "checkpoint");
      return saved > start && events[start].pid !== this.lastCompute && events[start];
    });
    this.lastCompute = attempt.pid;
    const { process: worker, server } = readyWorker(new Store(this.home));
    return { compute: attempt.pid, worker: worker.pid, server: server?.pid };
  }

  async remove() {
    await this.kunar("stop");
    rmSync(this.folder, { recursive: true, force: true });
  }
}

export const stepOf = ({ steps }, name) => steps.find((step) => step.name === name);

export const computedSteps = ({ steps }) => steps.filter(({ cached }) => !cached).map(({ name }) => name);
