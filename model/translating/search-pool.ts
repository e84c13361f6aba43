import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { allocatorVariables } from "../../toolchain/allocator.ts";
import { packageRoot } from "../../toolchain/package-root.ts";
import type { Found } from "./search.ts";
import type { ModelToOpen, Reply, Request } from "./search-main.ts";
import type { Searcher, SearchJob } from "./searcher.ts";

export interface PoolSettings extends Pick<Searcher, "lanes" | "batch"> {
  model: ModelToOpen;
  /** Variables that the processes need from their start. */
  environment?: Record<string, string>;
}

/**
 * Searches a model in a process for each lane. Either engine blocks the thread that calls it, and onnxruntime aborts a
 * program that ends while a worker thread is in such a call. Each process holds a copy of the weights, so one is
 * started only when a batch would otherwise wait. Idle ones keep no program alive.
 */
export class SearchPool implements Searcher {
  readonly lanes: number;
  readonly batch: Searcher["batch"];
  readonly #settings: PoolSettings;
  #idle: ChildProcess[] = [];

  /** With its first process ready, so that a damaged model fails here. */
  static async start(settings: PoolSettings): Promise<SearchPool> {
    const pool = new SearchPool(settings);
    pool.#idle.push(await pool.#startProcess());
    return pool;
  }

  private constructor(settings: PoolSettings) {
    this.#settings = settings;
    this.lanes = settings.lanes;
    this.batch = settings.batch;
  }

  /** A process that fails is ended, and the next job starts another. */
  async search(job: SearchJob): Promise<Found[][]> {
    this.#idle = this.#idle.filter(({ connected }) => connected);
    const child = this.#idle.pop() ?? (await this.#startProcess());
    const { found } = await ask(child, { job });
    this.#idle.push(child);
    return found!;
  }

  /** No search may be under way. */
  free(): void {
    for (const child of this.#idle.splice(0)) child.kill();
  }

  async #startProcess(): Promise<ChildProcess> {
    const child = fork(join(packageRoot, "dist", "model", "translating", "search-main.js"), {
      env: { ...allocatorVariables, ...process.env, ...this.#settings.environment },
      // Options such as --inspect are for the user's program.
      execArgv: [],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    await ask(child, { open: this.#settings.model });
    return child;
  }
}

async function ask(child: ChildProcess, request: Request): Promise<Reply> {
  const handles = [child, child.channel];
  for (const handle of handles) handle?.ref();
  const reply = await new Promise<Reply>((resolve) => {
    const fail = (message: string) => resolve({ failure: { name: "Error", message } });
    child.once("message", resolve).once("error", (error) => fail(error.message));
    child.once("exit", (code, signal) => fail(`A translating process ended with ${signal ?? `exit code ${code}`}.`));
    child.send(request);
  });
  for (const event of ["message", "exit", "error"]) child.removeAllListeners(event);
  for (const handle of handles) handle?.unref();
  if (!reply.failure) return reply;
  child.on("error", () => {}).kill();
  throw Object.assign(new Error(reply.failure.message), { name: reply.failure.name });
}
