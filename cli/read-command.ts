import type { Command } from "commander";
import { format, withTrackOptions } from "./options.ts";

export function addReadCommand(program: Command): void {
  withTrackOptions(program.command("read"))
    .description("print a corpus as JSON Lines, or write it in another format")
    .argument("<files...>", "files, folders or globs; or RUN/STEP, or RUN/STEP/OUTPUT")
    .option("--source <language>", "code of the language to translate from")
    .option("--target <language>", "code of the language to translate into")
    .option("--language <language>", "code of the one language of monolingual text")
    .addOption(format())
    .option("--output <path>", "write NAME.jsonl, NAME.tsv or NAME.tmx; a bare NAME gives line-parallel files")
    .option("--json", "with --output, print what was written as JSON")
    .action(async (files, options) => (await import("./read.ts")).readCommand(files, options));
}
