// Reading, normalising, filtering and deduplicating, as whole commands from their start to their end.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { formatCount } from "../../datasets/counts.ts";
import { findArtifact } from "../../store/artifacts.ts";
import { finishedKeys } from "../../store/run-state.ts";
import { Store } from "../../store/store.ts";
import { type Benchmark, compareRates } from "../benchmark.ts";
import { generatedPairs, realPairs, writePairFiles } from "../pair-files.ts";
import { installPeer, kunar, peerFile, run } from "../programs.ts";

const pairs = Number(process.env.KUNAR_BENCH_PAIRS ?? 2_000_000);
const cores = availableParallelism();

// OpusFilter has no rule like the one for scripts, so that is off on both sides. The rest are Kunar's defaults.
const experiment = `
  import { experiment, filter, normalize, read } from "kunar";
  export default experiment("clean", () =>
    filter(normalize(read("train", { name: "hindi", source: "hi", target: "en" })), { script: false }));`;

// One pattern, because OpusFilter's own HtmlTagFilter parses each sentence and is many times slower.
const faults = [
  String.raw`<(?i:/[a-z][\w:-]*>|[a-z][\w:-]* ?/>|[a-z][\w:-]* [\w:-]+=[^<>]*>|(?:br|hr|div|span|li|td)>|!--)`,
  String.raw`&(?:#\d+|#x[\da-fA-F]+|amp|lt|gt|quot|apos|nbsp);`,
];
const repeats = String.raw`([^\p{N}\s])\1{15}`;
const invisible = String.raw`[\ufeff\ufffe\xad\u2060\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]`;

const files = (name: string) => [`${name}.hi`, `${name}.en`];
const plugIn = { module: "opusfilter_rules" };

/** JSON is YAML too. Deduplication is the one step that cannot use several cores. */
const opusFilterConfig = {
  common: { output_directory: "peer", default_n_jobs: cores },
  steps: [
    {
      type: "preprocess",
      parameters: {
        inputs: files("../train"),
        outputs: files("normalized"),
        preprocessors: [
          { RegExpSub: { patterns: [[invisible, "", 0, []]] } },
          { WhitespaceNormalizer: {} },
          { Nfc: {}, ...plugIn },
        ],
      },
    },
    {
      type: "filter",
      parameters: {
        inputs: files("normalized"),
        outputs: files("filtered"),
        filters: [
          { LengthFilter: { unit: "char", min_length: 1, max_length: 2000 } },
          { PairFilter: { ratio: 3, slack: 15 }, ...plugIn },
          { RegExpFilter: { regexps: [...faults, repeats].join("|") } },
        ],
      },
    },
    { type: "remove_duplicates", parameters: { inputs: files("filtered"), outputs: files("kept") } },
  ],
};

function countLines(path: string): number {
  const bytes = readFileSync(path);
  let lines = 0;
  for (let end = bytes.indexOf(0x0a); end >= 0; end = bytes.indexOf(0x0a, end + 1)) lines++;
  return lines;
}

const corpus: Benchmark = async ({ folder, data, report }) => {
  const python = await installPeer({ name: "opusfilter", conda: [], pip: [["opusfilter==3.3.1"]] }, report);
  writePairFiles(join(folder, "train"), pairs, data ? realPairs(data) : generatedPairs());
  writeFileSync(join(folder, "clean.ts"), experiment);
  writeFileSync(join(folder, "temporal.config.ts"), `export default { cores: ${cores} };`);
  writeFileSync(join(folder, "clean.yaml"), JSON.stringify(opusFilterConfig));
  const kept = { ours: 0, peer: 0 };

  /** With an empty store, so that starting Temporal and copying the files in are timed too. */
  async function ours(): Promise<number> {
    const store = new Store(join(folder, ".kunar"));
    try {
      const { seconds } = await kunar(["run", "clean.ts"], folder);
      kept.ours = findArtifact(store, finishedKeys(store, "clean-1").get("filter-hindi")!)!.summary.rows as number;
      return pairs / seconds;
    } finally {
      await kunar(["stop"], folder);
      rmSync(store.home, { recursive: true, force: true });
    }
  }

  async function peer(): Promise<number> {
    const output = join(folder, "peer");
    mkdirSync(output);
    const variables = { PYTHONPATH: dirname(peerFile("opusfilter_rules.py")), PYTHONDONTWRITEBYTECODE: "1" };
    const { seconds } = await run(join(dirname(python), "opusfilter"), ["clean.yaml"], folder, variables);
    kept.peer = countLines(join(output, "kept.en"));
    rmSync(output, { recursive: true });
    return pairs / seconds;
  }

  const input = `${formatCount(pairs)} ${data ? "real" : "generated"} pairs`;
  const about = { name: "clean a corpus", input, unit: "pairs/s", peerName: "OpusFilter" };
  const result = await compareRates(about, { ours, peer }, report);
  report(`Kunar kept ${formatCount(kept.ours)} pairs, and OpusFilter ${formatCount(kept.peer)}.`);
  if (Math.abs(kept.ours - kept.peer) > pairs / 1000) throw new Error("The two do not apply the same rules.");
  return [result];
};

export default corpus;
