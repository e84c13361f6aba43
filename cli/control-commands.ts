import { type Command, Option } from "commander";
import { json, runArgument, set } from "./options.ts";

const detach = () => new Option("--detach", "start it and return at once").conflicts("foreground");
const foreground = () => new Option("--foreground", "leave nothing in the background; Ctrl-C stops the run");

export function addControlCommands(program: Command): void {
  program
    .command("run")
    .description("run an experiment; the same command again attaches or resumes")
    .argument("<file>", "the experiment")
    .addOption(set())
    .addOption(detach())
    .addOption(foreground())
    .addOption(json())
    .action(async (file, options) => (await import("./run.ts")).runCommand(file, options));

  program
    .command("resume")
    .description("go on with a run that was interrupted, was cancelled or failed")
    .argument(...runArgument)
    .addOption(detach())
    .addOption(foreground())
    .addOption(json())
    .action(async (run, options) => (await import("./run.ts")).resumeCommand(run, options));

  program
    .command("cancel")
    .description("end a run; trainings save a checkpoint first")
    .argument(...runArgument)
    .addOption(json())
    .action(async (run, options) => (await import("./stop.ts")).cancelCommand(run, options));

  program
    .command("stop")
    .description("end the background worker and server; trainings save a checkpoint first")
    .addOption(json())
    .action(async (options) => (await import("./stop.ts")).stopCommand(options));
}
