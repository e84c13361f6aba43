import type { Command } from "commander";
import { json, runArgument, set } from "./options.ts";

export function addStoreCommands(program: Command): void {
  program
    .command("plan")
    .description("check an experiment, and show what is cached and what would run")
    .argument("<file>", "the experiment")
    .addOption(set())
    .addOption(json())
    .action(async (file, options) => (await import("./plan.ts")).planCommand(file, options));

  program
    .command("status")
    .description("show a run's steps and scores")
    .argument(...runArgument)
    .addOption(json())
    .action(async (run, options) => (await import("./status.ts")).statusCommand(run, options));

  program
    .command("runs")
    .description("list the runs, the latest first")
    .addOption(json())
    .action(async (options) => (await import("./status.ts")).runsCommand(options));
}
