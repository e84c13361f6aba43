import { type Command, Option } from "commander";
import { json } from "./options.ts";

export function addScoreCommand(program: Command): void {
  program
    .command("score")
    .description("score files of translations against references, as sacreBLEU does")
    .argument("<translations...>", 'one file for each system, with a segment on each line; "-" is standard input')
    .requiredOption("--ref <file>", "the references; may be repeated", (file, earlier: string[] = []) => [
      ...earlier,
      file,
    ])
    .option("--lang <language>", "the references' language, which chooses the tokeniser (default: by their script)")
    .option("--metrics <names>", "any of bleu, chrf, chrf++ and ter, with commas between", "bleu,chrf,ter")
    .addOption(new Option("--tokenizer <name>", "BLEU's tokeniser").choices(["13a", "intl", "zh", "char", "none"]))
    .addOption(new Option("--ter-tokenizer <name>", "TER's tokeniser").choices(["none", "asian", "intl", "char"]))
    .option("--lowercase", "score BLEU and chrF without regard to case, as TER always is")
    .option("--sentences", "score each line too")
    .option("--intervals", "add 95% intervals, and a paired test of each system against the first")
    .addOption(json())
    .action(async (files, options) => (await import("./score.ts")).scoreCommand(files, options));
}
