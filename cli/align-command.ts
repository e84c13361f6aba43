import { type Command, Option } from "commander";
import { json } from "./options.ts";

export function addAlignCommand(program: Command): void {
  program
    .command("align")
    .description("pair the sentences of a document and its translation, as TSV")
    .argument("<source>", "a plain text file")
    .argument("<target>", "its translation")
    .option("--presplit", "each line is one sentence")
    .addOption(
      new Option("--method <name>", "Kunar's aligner, or time warping of lengths")
        .choices(["lexical", "dtw"])
        .default("lexical"),
    )
    .option("--source <language>", "code of the first file's language, for splitting and the header")
    .option("--target <language>", "code of the second file's language")
    .addOption(json())
    .action(async (source, target, options) => (await import("./align.ts")).alignCommand(source, target, options));
}
