// How fast denoising's batches are made, with a large dictionary whose terms cover nearly all of the text.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { formatCount } from "../datasets/counts.ts";
import { countTargetTokens } from "../model/batch.ts";
import { annotate, packAnnotated } from "../model/training/annotated-text.ts";
import { MixedStream } from "../model/training/mixed-stream.ts";
import { listBlocks, TokenFile, tokenFileName } from "../model/training/token-files.ts";
import { noiseSchema } from "../plan/noise.ts";
import { trainingSchema } from "../plan/training.ts";
import { learnTokenizer } from "../text/subwords/learn.ts";
import { countWords } from "../text/subwords/words.ts";
import { TermFinder } from "../text/terms.ts";
import { readCorpusLines, sampleText } from "./sample-text.ts";

const { text, entries } = new Command("npx jiti bench/noise.ts")
  .option("--text <file>", "gzipped sentences, with spaces between words (default: generated)")
  .option("--entries <count>", "the most entries in the dictionary", Number, 300_000)
  .parse()
  .opts<{ text?: string; entries: number }>();

const sentences = text ? readCorpusLines(text) : sampleText("en", 100_000);
const tokenizer = learnTokenizer([{ words: countWords(sentences) }], 8000);

/** The text's words, and then its runs of two and of three. */
function termsOfText(): Set<string> {
  const terms = new Set<string>();
  for (const size of [1, 2, 3]) {
    for (const words of sentences.map((sentence) => sentence.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [])) {
      for (let end = size; end <= words.length && terms.size < entries; end++)
        terms.add(words.slice(end - size, end).join(" "));
    }
  }
  return terms;
}

async function cpuSecondsOf(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

const terms = [...termsOfText()];
const dictionary = new TermFinder(
  terms.map((term, index) => [term, { ids: tokenizer.encodeInside(terms.at(-index)!), isNoun: index % 3 === 0 }]),
);
const folder = mkdtempSync(join(tmpdir(), "kunar-noise-"));
try {
  const file = new TokenFile();
  const annotating = await cpuSecondsOf(() => {
    for (const sentence of sentences) file.add(packAnnotated(annotate(sentence, tokenizer, dictionary)));
  });
  file.write(join(folder, tokenFileName(0)));
  console.log(
    `${formatCount(terms.length)} entries; ${formatCount(sentences.length)} sentences annotated in ${annotating.toFixed(1)} s`,
  );

  const corpora = [{ blocks: await listBlocks(folder), weight: 1 }];
  const vocabulary = { source: tokenizer, target: tokenizer, shared: true };
  for (const name of ["bart", "dictionary", "mixed"]) {
    const stream = new MixedStream(
      { corpora: corpora.map((corpus) => ({ ...corpus, noise: noiseSchema.parse(name) })), vocabulary },
      trainingSchema.parse({}),
      [],
    );
    let tokens = 0;
    const seconds = await cpuSecondsOf(async () => {
      while ((stream.positions[0]?.epoch ?? 0) < 3) tokens += countTargetTokens(await stream.next());
    });
    console.log(
      `${name}: ${formatCount(Math.round(tokens / seconds))} target tokens for each second of processor time`,
    );
  }
} finally {
  // The stream reads ahead.
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
}
