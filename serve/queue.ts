// A translator's calls take turns, so the requests that arrive during one call go together into the next: a round.
import { setImmediate } from "node:timers/promises";
import type { Translator, TranslatorOptions } from "../model/translating/translator.ts";
import { Refusal } from "./refusal.ts";

export interface Order {
  sources: string[];
  tag: string;
  /** The most translations wanted of each source. */
  nBest: number;
  /** Says that the client has gone. */
  signal: AbortSignal;
}

export interface QueueSettings {
  search: TranslatorOptions;
  queueLimit: number;
  /** The characters in a round, which bound how long a new request waits for a large one. */
  roundSize: number;
  /** Whether different requests may share a round. */
  mixes: boolean;
  onFailure(error: Error): void;
}

interface Job extends Order {
  done: string[][];
  /** It was in a round that failed. */
  isSuspect: boolean;
  resolve(translations: string[][]): void;
  reject(reason: Refusal): void;
}

/** Even one letter costs a row of the search. */
const LEAST_COST = 30;

export class TranslationQueue {
  readonly #translator: Pick<Translator, "candidates">;
  readonly #settings: QueueSettings;
  /** Whichever has waited longest for a round comes first. */
  readonly #jobs = new Set<Job>();
  #isWorking = false;

  constructor(translator: Pick<Translator, "candidates">, settings: QueueSettings) {
    this.#translator = translator;
    this.#settings = settings;
  }

  /** For each source, its translations from the best. */
  async translate(order: Order): Promise<string[][]> {
    const hungUp = () => new Refusal(400, "The client hung up.");
    if (order.signal.aborted) throw hungUp();
    if (order.sources.length === 0) return [];
    if (this.#jobs.size >= this.#settings.queueLimit) {
      throw new Refusal(429, "Too many requests are waiting. Try again shortly.");
    }
    return new Promise((resolve, reject) => {
      const job: Job = { ...order, done: [], isSuspect: false, resolve, reject };
      this.#jobs.add(job);
      order.signal.addEventListener("abort", () => this.#jobs.delete(job) && reject(hungUp()), { once: true });
      if (!this.#isWorking) void this.#work();
    });
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    // No timer: this only lets in the requests that have already arrived.
    for (await setImmediate(); this.#jobs.size > 0; await setImmediate()) await this.#run(this.#nextRound());
    this.#isWorking = false;
  }

  /** Takes one source from each job in turn, so that a small one ends in its first round. */
  #nextRound(): Map<Job, string[]> {
    const [first, ...others] = [...this.#jobs] as [Job, ...Job[]];
    const shares = (job: Job) => this.#settings.mixes && !job.isSuspect && job.tag === first.tag;
    const open = new Set([first, ...(shares(first) ? others.filter(shares) : [])]);
    const round = new Map<Job, string[]>();
    let room = this.#settings.roundSize;
    for (const job of open) {
      const taken = round.get(job) ?? [];
      const source = job.sources[job.done.length + taken.length]!;
      round.set(job, taken);
      taken.push(source);
      room -= Math.max(source.length, LEAST_COST);
      if (room <= 0) break;
      open.delete(job);
      if (job.done.length + taken.length < job.sources.length) open.add(job);
    }
    return round;
  }

  async #run(round: Map<Job, string[]>): Promise<void> {
    const jobs = [...round.keys()];
    const nBest = jobs.reduce((most, job) => Math.max(most, job.nBest), 1);
    try {
      const options = { ...this.#settings.search, tag: jobs[0]!.tag, nBest };
      const found = await this.#translator.candidates([...round.values()].flat(), options);
      for (const [job, { length }] of round) {
        for (const list of found.splice(0, length)) job.done.push(list.slice(0, job.nBest).map(({ text }) => text));
        if (job.done.length === job.sources.length) job.resolve(job.done);
        if (this.#jobs.delete(job) && job.done.length < job.sources.length) this.#jobs.add(job);
      }
    } catch (error) {
      this.#settings.onFailure(error as Error);
      // Each is tried once more, alone, so only the one that caused the failure fails.
      for (const job of jobs) {
        if (job.isSuspect && this.#jobs.delete(job)) job.reject(new Refusal(500, "Cannot translate this text."));
        job.isSuspect = true;
      }
    }
  }
}
