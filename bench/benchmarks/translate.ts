// Sentences a second in translating, with the same weights, sentences and cores on every side.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { bleu } from "../../metrics/bleu.ts";
import { corpusScore } from "../../metrics/metric.ts";
import { type Benchmark, type BenchmarkContext, median, type Result } from "../benchmark.ts";
import { installOpenNmt } from "../opennmt.ts";
import { type Settings, type Side, startSides, type Timing } from "../translate-sides.ts";
import { baseWorkload, smallWorkload, type Workload } from "../translate-workloads.ts";

/** A side is timed again, up to this many times, until it has had this many seconds. A slow one is timed once. */
const [ROUNDS, SECONDS] = [5, 5];

const RACES = [
  ["int8", "ctranslate2"],
  ["int8", "opennmt"],
  ["int8", "opennmtInt8"],
  ["fp32", "opennmt"],
  ["libtorch", "opennmt"],
] as const;

interface Trial {
  settings: Settings;
  timings: Timing[];
}

/** Tries each setting's choices in turn, and keeps the fastest. */
async function tune(side: Side, beam: number): Promise<Trial> {
  const attempt = async (settings: Settings) => ({ settings, timings: [await side.translate(settings)] });
  const choices = Object.entries(side.choices);
  let best = await attempt({ beam, ...Object.fromEntries(choices.map(([name, [first]]) => [name, first])) });
  for (const [name, [, ...others]] of choices) {
    for (const value of others) {
      const trial = await attempt({ ...best.settings, [name]: value });
      if (trial.timings[0]!.seconds < best.timings[0]!.seconds) best = trial;
    }
  }
  return best;
}

/** Shows that the side did the same work as libtorch, and fails if it did not. */
function describeOutput(side: Side, { texts, pieces }: Timing, expected: string[], workload: Workload): string {
  const { references, forced, sources, maxLength } = workload;
  if (forced) {
    if (pieces === undefined || pieces === sources.length * maxLength) return "forced lengths";
    throw new Error(`${side.name} wrote ${pieces} pieces, and not ${maxLength} for each sentence.`);
  }
  const same = texts.filter((text, index) => text === expected[index]).length;
  if (same < texts.length / 4) throw new Error(`${side.name} agrees with libtorch on only ${same} sentences.`);
  const score =
    references &&
    corpusScore(
      bleu(),
      texts,
      references.map((reference) => [reference]),
    );
  return `${same} of ${texts.length} as libtorch's${score === undefined ? "" : `, BLEU ${score.toFixed(2)}`}`;
}

async function race(workload: Workload, python: string, { folder, report }: BenchmarkContext): Promise<Result[]> {
  mkdirSync(folder);
  const sides = await startSides(workload, folder, python);
  const results: Result[] = [];
  try {
    for (const beam of [5, 1]) {
      const search = beam === 1 ? "greedy" : `beam ${beam}`;
      const trials = new Map<Side, Trial>();
      for (const side of Object.values(sides)) trials.set(side, await tune(side, beam));
      // In turn, so that a machine whose speed drifts treats all alike.
      for (let round = 1; round < ROUNDS; round++) {
        for (const [side, { settings, timings }] of trials) {
          if (timings.reduce((sum, { seconds }) => sum + seconds, 0) < SECONDS)
            timings.push(await side.translate(settings));
        }
      }
      const rateOf = (side: Side) =>
        workload.sources.length / median(trials.get(side)!.timings.map(({ seconds }) => seconds));
      for (const [side, { settings, timings }] of trials) {
        const output = describeOutput(side, timings[0]!, trials.get(sides.libtorch)!.timings[0]!.texts, workload);
        const times = timings.map(({ seconds }) => seconds.toFixed(2)).join(", ");
        report(`${workload.about}, ${side.name} ${JSON.stringify(settings)}: ${times} s; ${output}`);
      }
      for (const [engine, other] of RACES) {
        const [ours, peer] = [rateOf(sides[engine]), rateOf(sides[other])];
        const about = { name: `translate, ${search}, ${engine}`, input: workload.about, unit: "sentences/s" };
        results.push({ ...about, ours, peer, peerName: sides[other].name, ratio: ours / peer });
      }
    }
    return results;
  } finally {
    for (const side of Object.values(sides)) side.end();
  }
}

const translate: Benchmark = async (context) => {
  const python = await installOpenNmt(context.report);
  const results: Result[] = [];
  for (const [name, prepare] of Object.entries({ small: smallWorkload, base: baseWorkload })) {
    if ((process.env.KUNAR_BENCH_SIZE ?? name) !== name) continue;
    const folder = join(context.folder, `${name}-sides`);
    results.push(...(await race(await prepare(context), python, { ...context, folder })));
  }
  return results;
};

export default translate;
