import type { Command } from "commander";

export function addModelCommands(program: Command): void {
  program
    .command("translate")
    .description("translate standard input, line by line")
    .argument("<model>", "RUN/STEP, or a saved model's folder")
    .option("--beam <size>", "hypotheses kept for each sentence; 1 is greedy search (default: 5)")
    .action(async (model, options) => (await import("./translate.ts")).translateCommand(model, options));
}
