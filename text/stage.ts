import { addCount } from "./add-count.ts";

export interface CompiledStage {
  apply(text: string): string;
  /** What it has met so far: the texts that each rule changed, or how often each unmapped letter came. */
  counts(): Record<string, number>;
}

export class Tally {
  readonly #counts = new Map<string, number>();

  add(name: string): void {
    addCount(this.#counts, name);
  }

  counts(label = (name: string) => name): Record<string, number> {
    return Object.fromEntries(Array.from(this.#counts, ([name, count]) => [label(name), count]));
  }
}
