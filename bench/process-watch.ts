// Follows the memory and processor time of a command, its store's worker and all their descendants.
import { execFileSync } from "node:child_process";
import type { Store } from "../store/store.ts";
import { readyWorker } from "../workers/worker-record.ts";

/** From "[hours:]minutes:seconds". */
const secondsOf = (time: string) => time.split(":").reduce((total, part) => 60 * total + Number(part), 0);

export class ProcessWatch {
  /** The resident memory of all together. Pages that they share count once for each. */
  peakBytes = 0;
  readonly #seconds = new Map<number, number>();
  readonly #store?: Store;

  constructor(store?: Store) {
    this.#store = store;
  }

  /** Each process's time is rounded down, and is that of the last look. */
  get processorSeconds(): number {
    return [...this.#seconds.values()].reduce((sum, seconds) => sum + seconds, 0);
  }

  /** Returns the ids of the processes. */
  look(command: number): number[] {
    const all = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss=,time="], { encoding: "utf8" })
      .trim()
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .map(([pid, parent, kilobytes, time]) => ({
        pid: +pid!,
        parent: +parent!,
        bytes: 1024 * +kilobytes!,
        time: time!,
      }));
    const ids = new Set([command, this.#store && readyWorker(this.#store)?.process.pid]);
    for (const id of ids) for (const { pid, parent } of all) if (parent === id) ids.add(pid);
    const ours = all.filter(({ pid }) => ids.has(pid));
    for (const { pid, time } of ours) this.#seconds.set(pid, secondsOf(time));
    this.peakBytes = Math.max(
      this.peakBytes,
      ours.reduce((sum, { bytes }) => sum + bytes, 0),
    );
    return ours.map(({ pid }) => pid);
  }
}

/** Looking takes processor time, so it is only for the benchmarks that report memory. */
export async function withPeakMemory<Output>(running: Promise<Output> & { pid: number }) {
  const watch = new ProcessWatch();
  const looking = setInterval(() => watch.look(running.pid), 2000);
  const output = await running.finally(() => clearInterval(looking));
  return { ...output, peakBytes: watch.peakBytes };
}
