import type { Command } from "commander";
import { json } from "./options.ts";

export function addSamplesCommand(program: Command): void {
  program
    .command("samples")
    .description("write the tutorial's made-up ELAN files, and a corpus for a parent")
    .argument("[folder]", "where they go", ".")
    .addOption(json())
    .action(async (folder, options) => (await import("./samples.ts")).samplesCommand(folder, options));
}
