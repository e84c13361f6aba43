export interface Result {
  name: string;
  input: string;
  unit: string;
  ours: number;
  peer: number;
  peerName: string;
  /** Above 1, Kunar is better. */
  ratio: number;
}

export interface BenchmarkContext {
  /** An empty folder, deleted afterwards. */
  folder: string;
  /** The folder of real corpora given with `--data`. Without one, a benchmark generates its input. */
  data?: string;
  report(line: string): void;
}

/** The default export of each file in benchmarks/. */
export type Benchmark = (context: BenchmarkContext) => Promise<Result[]>;

type Measure = (round: number) => Promise<number>;

/** Measures both sides in turn, so that a machine whose speed drifts treats them alike, and compares the medians. */
export async function compareRates(
  about: Pick<Result, "name" | "input" | "unit" | "peerName">,
  sides: { ours: Measure; peer: Measure; rounds?: number },
  report: BenchmarkContext["report"],
): Promise<Result> {
  const rates = { ours: [] as number[], peer: [] as number[] };
  for (let round = 0; round < (sides.rounds ?? 3); round++) {
    for (const side of ["ours", "peer"] as const) {
      const rate = await sides[side](round);
      rates[side].push(rate);
      report(`${about.name}, ${side === "ours" ? "Kunar" : about.peerName}: ${Math.round(rate)} ${about.unit}`);
    }
  }
  const [ours, peer] = [median(rates.ours), median(rates.peer)];
  return { ...about, ours, peer, ratio: ours / peer };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}
