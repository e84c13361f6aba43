// Heavy work runs in child processes, so that the worker can always heartbeat and outlives any crash.
import { type ChildProcess, fork } from "node:child_process";
import type { Job, JobOutcome, WithComputeProcess } from "../activities/job.ts";
import { stepKinds } from "../plan/kinds.ts";
import { torchEnvironment } from "../toolchain/libtorch.ts";
import { Capacity, type Grant } from "./capacity.ts";
import type { Settings } from "./config.ts";
import { endOf, tieToThisProcess } from "./lifeline.ts";

/** How long a step that keeps checkpoints may take to save one. */
export const checkpointGraceMs = 120_000;
/** Most steps and shards take less time than starting a process does, so one waits this long for the next. */
const reuseMs = 2000;
const warmUpMs = 15_000;

/** Data steps make and free much memory for each part. These save a tenth of their time, for some 100 MB. */
const dataFlags = ["--min-semi-space-size=32", "--max-semi-space-size=32"];
const dataEnvironment = { MALLOC_TRIM_THRESHOLD_: `${2 ** 27}`, MALLOC_MMAP_THRESHOLD_: `${2 ** 25}` };

class Child {
  readonly process: ChildProcess;
  readonly ended: Promise<string>;
  /** The device of one that can compute on libtorch. */
  device?: string;
  idleTimer?: NodeJS.Timeout;

  constructor(environment: Record<string, string>, flags: string[] = []) {
    this.process = fork(new URL("compute-main.js", import.meta.url), {
      env: { ...process.env, ...environment },
      execArgv: [...process.execArgv, ...flags],
      stdio: ["ignore", "inherit", "inherit", "ipc"],
    });
    this.ended = endOf(this.process);
    tieToThisProcess(this.process);
  }

  async perform(job: Job, signal: AbortSignal, graceMs: number): Promise<JobOutcome> {
    signal.throwIfAborted();
    let deadline: NodeJS.Timeout | undefined;
    const stop = () => {
      this.process.kill("SIGTERM");
      deadline = setTimeout(() => this.process.kill("SIGKILL"), graceMs);
    };
    signal.addEventListener("abort", stop);
    // A failure to send shows as its end.
    this.process.send(job, () => {});
    const outcome = await Promise.race<JobOutcome>([
      new Promise((resolve) => this.process.once("message", resolve)),
      this.ended.then((how) => ({ failure: { cause: "crash", message: describeCrash(how) } })),
    ]);
    signal.removeEventListener("abort", stop);
    clearTimeout(deadline);
    return outcome;
  }

  async kill(): Promise<void> {
    this.process.kill("SIGKILL");
    await this.ended;
  }
}

function describeCrash(how: string): string {
  return `its process ended with ${how}${how === "SIGKILL" ? ", which can mean that memory ran out" : ""}.`;
}

export class ComputePool {
  readonly capacity: Capacity;
  private readonly settings: Settings;
  private readonly idle = new Set<Child>();
  private readonly lent = new Set<Promise<unknown>>();

  constructor(settings: Settings) {
    this.settings = settings;
    this.capacity = new Capacity(settings);
  }

  get isBusy(): boolean {
    return this.lent.size > 0;
  }

  /** Starts a process ahead of the first step. */
  warmUp(): void {
    this.keep(new Child(dataEnvironment, dataFlags), warmUpMs);
  }

  readonly withProcess: WithComputeProcess = (demand, signal, use) => {
    const { tensors, limits } = stepKinds[demand.kind];
    const loan = this.capacity.with(demand, signal, async (grant) => {
      const reused = limits ? undefined : this.takeIdle(tensors ? grant.device : undefined);
      const child = reused ?? (tensors ? await this.tensorChild(grant) : new Child(dataEnvironment, dataFlags));
      let reusable = false;
      try {
        const perform = (job: Job) => child.perform(job, signal, limits ? checkpointGraceMs : 0);
        const outcome = await use({ pid: child.process.pid!, ...grant, perform });
        reusable = !limits && !outcome.failure && !signal.aborted;
        return outcome;
      } finally {
        if (reusable) this.keep(child, reuseMs);
        else await child.kill();
      }
    });
    this.lent.add(loan);
    return loan.finally(() => this.lent.delete(loan));
  };

  /** Waits for the steps that have been told to stop, then ends every process. */
  async close(): Promise<void> {
    while (this.lent.size > 0) await Promise.allSettled(this.lent);
    await Promise.all([...this.idle].map((child) => child.kill()));
  }

  private async tensorChild(grant: Grant): Promise<Child> {
    // An idle process still holds memory on its card.
    if (grant.device !== "cpu") await this.takeIdle(grant.device)?.kill();
    const child = new Child(await torchEnvironment({ ...grant, pytorch: this.settings.pytorch }));
    child.device = grant.device;
    return child;
  }

  private takeIdle(device: string | undefined): Child | undefined {
    const child = [...this.idle].find((child) => child.process.connected && child.device === device);
    if (!child) return undefined;
    clearTimeout(child.idleTimer);
    this.idle.delete(child);
    return child;
  }

  private keep(child: Child, ms: number): void {
    this.idle.add(child);
    child.idleTimer = setTimeout(() => {
      this.idle.delete(child);
      void child.kill();
    }, ms);
  }
}
