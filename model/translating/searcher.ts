import type { TranslateOptions } from "../../plan/steps/translate.ts";
import { isOutOfMemory } from "../../tensor/bridge.ts";
import { MAX_POSITIONS } from "../../tensor/operations.ts";
import { seededRandom } from "../../tensor/random.ts";
import { type Decoder, type Found, search } from "./search.ts";

/** Plain data, so that it can go to another process. */
export interface SearchJob extends Pick<TranslateOptions, "beam" | "lengthPenalty" | "sampling" | "maxLength"> {
  sources: number[][];
  /** For each source, a number that tells apart the samples of one text. */
  draws: number[];
}

/** Where batches are searched. */
export interface Searcher {
  /** How many batches it takes at once. */
  readonly lanes: number;
  /** The most source tokens in a batch, and the most hypotheses. They never follow from the machine. */
  readonly batch: { tokens: number; rows: number };
  search(job: SearchJob): Promise<Found[][]>;
}

/** A batch that does not fit is searched in halves. */
export async function runJob(decoder: Decoder, job: SearchJob): Promise<Found[][]> {
  try {
    return await searchTogether(decoder, job);
  } catch (error) {
    if (!isOutOfMemory(error) || job.sources.length === 1) throw error;
    const middle = job.sources.length >> 1;
    const part = (start: number, end?: number) =>
      runJob(decoder, { ...job, sources: job.sources.slice(start, end), draws: job.draws.slice(start, end) });
    return [...(await part(0, middle)), ...(await part(middle))];
  }
}

function searchTogether(decoder: Decoder, { sources, draws, sampling, maxLength, ...options }: SearchJob) {
  const limitFor = (sourceLength: number) => Math.min(MAX_POSITIONS, maxLength ?? 3 * sourceLength + 10);
  // Seeded by the text, so that a sample does not depend on its batch or shard.
  const randomFor = (index: number) => seededRandom(sampling!.seed, draws[index]!, ...sources[index]!);
  return search(decoder, sources, { ...options, limitFor, sampling: sampling && { ...sampling, randomFor } });
}

/** For libtorch. A CPU is fastest with batches that stay in its cache, and a card with large ones. */
export const batchOn = (device: string): Searcher["batch"] =>
  device === "cpu" ? { tokens: 4096, rows: 320 } : { tokens: 8192, rows: 2048 };

/** Searches on this thread. */
export function searcherOn(decoder: Decoder, device: string): Searcher {
  return { lanes: 1, batch: batchOn(device), search: (job) => runJob(decoder, job) };
}
