// Kunar's side of the text and subwords benchmarks. It takes the same arguments as peers/text_tasks.py.
import { transcode } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import type { TextStage } from "../plan/steps/text.ts";
import { compileStage } from "../text/pipeline.ts";
import { learnTokenizer } from "../text/subwords/learn.ts";
import { parseModel, serializeModel } from "../text/subwords/model-file.ts";
import { countWords } from "../text/subwords/words.ts";
import { readLines, writeLines } from "./sample-text.ts";

const [task, input, output, setting] = process.argv.slice(2) as [string, string, string, string];

/** Repeats the work for at least `least` seconds, and prints the time of one pass. */
function timed<Result>(work: () => Result, least = 0): Result {
  const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
  for (let passes = 1; ; passes++) {
    const result = work();
    const seconds = (performance.now() - started) / 1000;
    if (seconds < least) continue;
    const { user, system } = process.cpuUsage(cpuBefore);
    console.log(JSON.stringify({ seconds: seconds / passes, cpuSeconds: (user + system) / 1e6 / passes }));
    return result;
  }
}

function rewrite(stage: TextStage): void {
  const [lines, { apply }] = [readLines(input), compileStage(stage)];
  writeLines(
    output,
    timed(() => lines.map((line) => apply(line)), 1),
  );
}

const tasks: Record<string, () => void> = {
  normalize: () => rewrite({ kind: "normalize", language: "hi", rules: ["indic"] }),
  transliterate: () => rewrite({ kind: "transliterate", scheme: "standard" }),
  learn() {
    const learn = () =>
      learnTokenizer(
        [{ words: countWords(transcode(readFileSync(input), "utf8", "utf16le").toString("utf16le").split("\n")) }],
        Number(setting),
      );
    timed(() => writeFileSync(output, serializeModel(learn())));
  },
  encode() {
    const [lines, tokenizer] = [readLines(input), parseModel(readFileSync(setting))];
    writeLines(
      output,
      timed(() => lines.map((line) => tokenizer.encode(line))).map((ids) => ids.join(" ")),
    );
  },
};

tasks[task]!();
