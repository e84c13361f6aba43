import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { packageRoot } from "../toolchain/package-root.ts";
import type { ExportedGraphs } from "./exported-model.ts";
import type { Found } from "./search.ts";
import type { Searcher, SearchJob } from "./searcher.ts";

/**
 * Searches an exported model on threads of its own, since onnxruntime blocks the thread that calls it. Each holds a
 * copy of the weights, so one is started only when a batch would otherwise wait. Idle ones keep no process alive.
 */
export class SearchThreads implements Searcher {
  readonly lanes: number;
  readonly batch = { tokens: 2048, rows: 320 };
  readonly #graphs: ExportedGraphs;
  readonly #idle: Worker[] = [];

  /** With its first thread ready, so that a damaged model fails here. */
  static async start(graphs: ExportedGraphs, threads: number): Promise<SearchThreads> {
    const searcher = new SearchThreads(graphs, threads);
    searcher.#rest(await searcher.#startThread());
    return searcher;
  }

  private constructor(graphs: ExportedGraphs, threads: number) {
    this.#graphs = graphs;
    this.lanes = threads;
  }

  /** A thread that fails ends itself, and the next job starts another. */
  async search(job: SearchJob): Promise<Found[][]> {
    const thread = this.#idle.pop() ?? (await this.#startThread());
    thread.ref();
    thread.postMessage(job);
    const [found] = await once(thread, "message");
    this.#rest(thread);
    return found;
  }

  /** No search may be under way. */
  free(): void {
    for (const thread of this.#idle.splice(0)) thread.postMessage("end");
  }

  async #startThread(): Promise<Worker> {
    // Options such as --input-type are for the user's program, and would stop this one.
    const options = { workerData: this.#graphs, execArgv: [] };
    const thread = new Worker(join(packageRoot, "dist", "model", "search-thread.js"), options);
    await once(thread, "message");
    return thread;
  }

  #rest(thread: Worker): void {
    thread.unref();
    this.#idle.push(thread);
  }
}
