// A user's folder, driven through the compiled command line.
import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import { namesIn } from "../../store/disk.ts";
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

export const digestsOf = ({ steps }) => steps.map(({ name, artifact }) => [name, artifact]);

/** For a process that may have ended by itself just now. */
export function signal(pid, name) {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

export class Project {
  /** What goes before each command, to run it in a namespace. */
  prefix = [];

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
    return this.startWith({}, ...args);
  }

  startWith({ prefix = this.prefix, cwd = this.folder, env: more = {} }, ...args) {
    const env = { ...process.env, KUNAR_HOME: "", KUNAR_DEBUG: "", KUNAR_TEST_PROJECT: this.folder, ...more };
    const [command, ...rest] = [...prefix, process.execPath, program, ...args];
    const child = spawn(command, rest, { cwd, env });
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

  /** Starts `kunar worker`, and waits until it takes work. */
  async startWorker(options, ...args) {
    const worker = this.startWith(options, "worker", ...args);
    await until(() => worker.output.stderr.includes("Queues:") || worker.child.exitCode !== null);
    expect(worker.child.exitCode, worker.output.stderr).toBeNull();
    return worker;
  }

  /** Everything that this project's commands started, even in other sessions. None can be seen without /proc. */
  processes() {
    return namesIn("/proc").flatMap((name) => {
      try {
        const isOurs = readFileSync(`/proc/${name}/environ`, "utf8").includes(`KUNAR_TEST_PROJECT=${this.folder}\0`);
        return isOurs && /^\d+$/.test(name)
          ? { pid: +name, command: readFileSync(`/proc/${name}/cmdline`, "utf8") }
          : [];
      } catch {
        return [];
      }
    });
  }

  /** Fails if `kunar stop` leaves a process. */
  async remove() {
    await this.kunar("stop");
    await vi.waitUntil(() => this.processes().length === 0, { timeout: 20_000 }).catch(() => {});
    const left = this.processes();
    for (const { pid } of left) signal(pid, "SIGKILL");
    rmSync(this.folder, { recursive: true, force: true });
    expect(left).toEqual([]);
  }
}

export const stepOf = ({ steps }, name) => steps.find((step) => step.name === name);

export const computedSteps = ({ steps }) => steps.filter(({ cached }) => !cached).map(({ name }) => name);
