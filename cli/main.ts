// Each command is imported when it is called, so that none pays for the others' libraries.
import { Command, Option } from "commander";
import { kunarPackage } from "../toolchain/package-root.ts";
import { endQuietlyOnClosedPipe, reportFailure } from "./output.ts";
import { addReadCommand, nameOrNumber } from "./read-command.ts";
import { addReportCommand } from "./report-command.ts";
import { addScoreCommand } from "./score-command.ts";

const { version, description } = kunarPackage();
const program = new Command("kunar").description(description).version(version);

const runArgument = ["[run]", "a run's id, or an experiment's name for its latest run (default: the latest)"] as const;
const json = () => new Option("--json", "print the result as JSON");
const set = () =>
  new Option("--set <name=value>", "set a parameter of the experiment; may be repeated").argParser<string[]>(
    (setting, earlier = []) => [...earlier, setting],
  );
const detach = () => new Option("--detach", "start it and return at once").conflicts("foreground");
const foreground = () => new Option("--foreground", "leave nothing in the background; Ctrl-C stops the run");

program
  .command("init")
  .description("write an experiment for your files; with none, the quick start")
  .argument("[folder]", "where experiment.ts goes", ".")
  .argument("[files...]", "files, folders or globs (default: those in the folder)")
  .option("--source <code>", "the language to translate from, if the files do not say")
  .option("--target <code>", "the language to translate into")
  .option("--source-tier <pattern>", "the tiers or fields with the source")
  .option("--target-tier <pattern>", "the tiers or fields with the translation")
  .option("--source-column <column>", "the source's column in a table: its header, or its number from 1", nameOrNumber)
  .option("--target-column <column>", "the translation's column", nameOrNumber)
  .option("--parent <files...>", "a larger corpus with the same target language, to train a parent on")
  .option("--parent-language <code>", "the parent's source language; from OPUS if no files have it")
  .addOption(json())
  .action(async (folder, files, options) => (await import("./init.ts")).initCommand(folder, files, options));

program
  .command("inspect")
  .description("show what a file holds, or what a step produced and dropped")
  .argument("<subject>", "a file, a folder, a glob or RUN/STEP")
  .argument("[files...]", "more files")
  .option("--dropped <reason>", "list every row that the step dropped for this reason")
  .addOption(json())
  .action(async (subject, files, options) => (await import("./inspect.ts")).inspectCommand(subject, files, options));

program
  .command("plan")
  .description("check an experiment, and show what is cached and what would run")
  .argument("<file>", "the experiment")
  .addOption(set())
  .addOption(json())
  .action(async (file, options) => (await import("./plan.ts")).planCommand(file, options));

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
  .command("translate")
  .description("translate standard input, line by line")
  .argument("<model>", "RUN/STEP, or a saved model's folder")
  .option("--beam <size>", "hypotheses kept for each sentence; 1 is greedy search (default: 5)")
  .action(async (model, options) => (await import("./translate.ts")).translateCommand(model, options));

addReadCommand(program);
addReportCommand(program);
addScoreCommand(program);

program
  .command("stop")
  .description("end the background worker and server; trainings save a checkpoint first")
  .addOption(json())
  .action(async (options) => (await import("./stop.ts")).stopCommand(options));

endQuietlyOnClosedPipe();
try {
  await program.parseAsync();
} catch (error) {
  reportFailure(error);
}
