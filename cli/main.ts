// Each command is imported when it is called, so that none pays for the others' libraries.
import { Command } from "commander";
import { kunarPackage } from "../toolchain/package-root.ts";
import { addAlignCommand } from "./align-command.ts";
import { addControlCommands } from "./control-commands.ts";
import { addModelCommands } from "./model-commands.ts";
import { json, withTrackOptions } from "./options.ts";
import { endQuietlyOnClosedPipe, reportFailure } from "./output.ts";
import { addReadCommand } from "./read-command.ts";
import { addReportCommand } from "./report-command.ts";
import { addSamplesCommand } from "./samples-command.ts";
import { addScoreCommand } from "./score-command.ts";
import { addServeCommand } from "./serve-command.ts";
import { addStoreCommands } from "./store-commands.ts";

const { version, description } = kunarPackage();
export const program = new Command("kunar").description(description).version(version);

withTrackOptions(program.command("init"))
  .description("write an experiment for your files; with none, the quick start")
  .argument("[folder]", "where experiment.ts goes", ".")
  .argument("[files...]", "files, folders or globs (default: those in the folder)")
  .option("--source <code>", "the language to translate from, if the files do not say")
  .option("--target <code>", "the language to translate into")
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

addSamplesCommand(program);
addReadCommand(program);
addAlignCommand(program);
addControlCommands(program);
addStoreCommands(program);
addModelCommands(program);
addServeCommand(program);
addReportCommand(program);
addScoreCommand(program);

export async function main(): Promise<void> {
  endQuietlyOnClosedPipe();
  try {
    await program.parseAsync();
  } catch (error) {
    reportFailure(error);
  }
}
