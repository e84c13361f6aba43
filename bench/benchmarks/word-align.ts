// From two files of tokenised sentences to a file of links, in both directions: Kunar's aligner against eflomal.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { formatCount } from "../../datasets/counts.ts";
import { Sentences } from "../../datasets/word-alignment/sentences.ts";
import { growDiagFinalAnd, type Link } from "../../datasets/word-alignment/symmetrize.ts";
import { WordAligner } from "../../datasets/word-alignment/word-aligner.ts";
import { seededRandom } from "../../tensor/random.ts";
import { foldWord, splitWords } from "../../text/words.ts";
import { type Benchmark, compareRates } from "../benchmark.ts";
import { installPeer, run } from "../programs.ts";
import { readCorpusLines, readLines, sampleText, writeLines } from "../sample-text.ts";

// It has no wheels, so pip compiles it with the machine's C compiler.
const EFLOMAL = { name: "eflomal", conda: [], pip: [["eflomal==2.0.0"]] };
const PAIRS = Number(process.env.KUNAR_BENCH_PAIRS ?? 20_000);

type Sides = [sources: string[][], targets: string[][]];

const wordsOf = (line: string) => splitWords(line).map(foldWord);

/** Each word is spelt backwards. Some are lost, added or translated otherwise, and one phrase moves. */
function generatedPairs(): Sides {
  const random = seededRandom(2);
  const sources = sampleText("en", PAIRS).map(wordsOf);
  const translate = (source: string[]) => {
    const words = source.flatMap((word) => {
      const [chance, usual] = [random(100), [...word].reverse().join("")];
      return chance < 20
        ? [`${usual}${random(3)}`]
        : chance < 27
          ? []
          : chance < 35
            ? [usual, `x${random(9)}`]
            : [usual];
    });
    const phrase = words.splice(random(words.length), 1 + random(3));
    return words.toSpliced(random(words.length + 1), 0, ...phrase);
  };
  return [sources, sources.map(translate)];
}

const realPairs = (data: string) =>
  ["hi", "en"].map((language) =>
    readCorpusLines(join(data, "mix-hi-en", `train.${language}.gz`))
      .slice(0, PAIRS)
      .map(wordsOf),
  ) as Sides;

function alignFiles(folder: string): void {
  const [sources, targets] = ["source", "target"].map((name) => {
    const sentences = new Sentences();
    for (const line of readFileSync(join(folder, name), "utf8").split("\n").slice(0, -1))
      sentences.add(line.split(" "));
    return sentences;
  }) as [Sentences, Sentences];
  const aligner = new WordAligner(sources, targets);
  const lineOf = (pair: number) => aligner.align(sources.at(pair), targets.at(pair)).map((link) => link.join("-"));
  writeLines(
    join(folder, "links"),
    Array.from({ length: sources.length }, (_, pair) => lineOf(pair).join(" ")),
  );
}

const readLinks = (path: string) =>
  readLines(path).map((line) => (line.match(/\d+-\d+/g) ?? []).map((link) => link.split("-").map(Number) as Link));

/** Joins eflomal's two directions as Kunar joins its own. */
function symmetrized(folder: string, [sources, targets]: Sides): Link[][] {
  const reverse = readLinks(join(folder, "reverse"));
  return readLinks(join(folder, "forward")).map((forward, pair) => {
    const [targetOf, sourceOf] = [sources, targets].map((side) => new Int32Array(side[pair]!.length).fill(-1));
    for (const [source, target] of forward) sourceOf![target] = source;
    for (const [source, target] of reverse[pair]!) targetOf![source] = target;
    return growDiagFinalAnd(targetOf!, sourceOf!);
  });
}

/** Twice the shared links over the links of both: the F1 of either, with the other as the truth. */
function agreement(first: Link[][], second: Link[][]): string {
  let [shared, all] = [0, 0];
  first.forEach((links, pair) => {
    const others = new Set(second[pair]!.map(String));
    shared += links.filter((link) => others.has(String(link))).length;
    all += links.length + others.size;
  });
  return `${((200 * shared) / all).toFixed(1)}%`;
}

const benchmark: Benchmark = async ({ folder, data, report }) => {
  const eflomal = join(dirname(await installPeer(EFLOMAL, report)), "eflomal-align");
  const sides = data ? realPairs(data) : generatedPairs();
  const pairs = sides[0].length;
  ["source", "target"].forEach((name, side) => {
    writeLines(
      join(folder, name),
      sides[side]!.map((words) => words.join(" ")),
    );
  });

  const ours = async () => {
    const started = performance.now();
    alignFiles(folder);
    return (1000 * pairs) / (performance.now() - started);
  };
  const theirLinks: Link[][][] = [];
  const peer = async () => {
    const args = ["-s", "source", "-t", "target", "-f", "forward", "-r", "reverse", "--overwrite"];
    const { seconds } = await run(eflomal, args, folder);
    theirLinks.push(symmetrized(folder, sides));
    return pairs / seconds;
  };
  const input = `${formatCount(pairs)} ${data ? "Hindi-English" : "generated"} pairs`;
  const about = { name: "word-align", input, unit: "pairs/s", peerName: "eflomal" };
  const result = await compareRates(about, { ours, peer, rounds: 2 }, report);

  const [first, second] = theirLinks as [Link[][], Link[][]];
  const shared = agreement(readLinks(join(folder, "links")), first);
  return [
    { ...result, input: `${input}; ${shared} of links agree (eflomal with itself: ${agreement(first, second)})` },
  ];
};

export default benchmark;
