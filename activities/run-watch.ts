// What a worker knows of the runs in its store, kept up to date from their logs.

import { namesIn } from "../store/disk.ts";
import { isSameProcess, thisProcess } from "../store/processes.ts";
import { type LoggedEvent, logReader, type RunStart } from "../store/run-log.ts";
import type { Store } from "../store/store.ts";
import { type ClusterName, isSameCluster } from "../store/workers.ts";

export const watchMs = 200;

export class RunWatch {
  readonly run: string;
  /** Its latest start, if that was for this worker and has not ended. */
  start?: RunStart;
  requested?: "paused" | "cancelled";
  readonly #read: () => LoggedEvent[];
  readonly #cluster?: ClusterName;
  readonly #listeners = new Set<(event: LoggedEvent) => void>();
  #timer?: NodeJS.Timeout;

  constructor(store: Store, run: string, cluster?: ClusterName) {
    this.run = run;
    this.#read = logReader(store, run);
    this.#cluster = cluster;
  }

  refresh(): this {
    for (const event of this.#read()) {
      if (event.type === "run-started") {
        const isOurs = isSameProcess(event.worker, thisProcess()) || isSameCluster(event.cluster, this.#cluster);
        this.start = isOurs ? event : undefined;
        this.requested = undefined;
      }
      if (event.type === "run-ended") this.start = undefined;
      if (event.type === "stop-requested") this.requested = event.status;
      for (const listener of this.#listeners) listener(event);
    }
    return this;
  }

  /** Returns the function that ends the listening. */
  listen(listener: (event: LoggedEvent) => void): () => void {
    if (this.#listeners.size === 0) this.#timer = setInterval(() => this.refresh(), watchMs);
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) clearInterval(this.#timer);
    };
  }
}

export class RunWatches {
  readonly #store: Store;
  readonly #cluster?: ClusterName;
  readonly #watches = new Map<string, RunWatch>();

  constructor(store: Store, cluster?: ClusterName) {
    this.#store = store;
    this.#cluster = cluster;
  }

  /** A name is looked for among the store's runs, and never made into a path, since anyone may have sent it. */
  find(run: string): RunWatch | undefined {
    if (!this.#watches.has(run)) this.#list();
    return this.#watches.get(run)?.refresh();
  }

  underWay(): RunWatch[] {
    this.#list();
    return [...this.#watches.values()].filter((watch) => watch.refresh().start);
  }

  #list(): void {
    const names = new Set(namesIn(this.#store.path("runs")));
    for (const run of this.#watches.keys()) if (!names.has(run)) this.#watches.delete(run);
    for (const run of names) {
      if (!this.#watches.has(run)) this.#watches.set(run, new RunWatch(this.#store, run, this.#cluster));
    }
  }
}
