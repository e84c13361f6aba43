import type { Command } from "commander";

export const nameOrNumber = (column: string) => (/^\d+$/.test(column) ? Number(column) : column);

export function addReadCommand(program: Command): void {
  program
    .command("read")
    .description("print a corpus as JSON Lines, or write it in another format")
    .argument("<files...>", "files, folders or globs; or RUN/STEP, or RUN/STEP/OUTPUT")
    .option("--source <language>", "code of the language to translate from")
    .option("--target <language>", "code of the language to translate into")
    .option("--language <language>", "code of the one language of monolingual text")
    .option("--format <name>", "the files' format (default: told from each one's name and start)")
    .option("--source-tier <pattern>", "the tiers or fields with the source, in ELAN, FLEx and Toolbox")
    .option("--target-tier <pattern>", "those with the translation")
    .option("--source-column <column>", "the source's column: its header, or its number from 1", nameOrNumber)
    .option("--target-column <column>", "the translation's column", nameOrNumber)
    .option("--output <path>", "write NAME.jsonl, NAME.tsv or NAME.tmx; a bare NAME gives line-parallel files")
    .option("--json", "with --output, print what was written as JSON")
    .action(async (files, options) => (await import("./read.ts")).readCommand(files, options));
}
