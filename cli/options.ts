// Arguments and options that several commands take.
import { type Command, Option } from "commander";

export const runArgument = [
  "[run]",
  "a run's id, or an experiment's name for its latest run (default: the latest)",
] as const;

export const json = () => new Option("--json", "print the result as JSON");

export const set = () =>
  new Option("--set <name=value>", "set a parameter of the experiment; may be repeated").argParser<string[]>(
    (setting, earlier = []) => [...earlier, setting],
  );

export const format = () =>
  new Option("--format <name>", "the files' format (default: told from each one's name and start)");

const nameOrNumber = (column: string) => (/^\d+$/.test(column) ? Number(column) : column);

/** Adds the options that choose a file's tiers or columns. */
export const withTrackOptions = (command: Command): Command =>
  command
    .option("--source-tier <pattern>", "the tiers or fields with the source, in ELAN, FLEx and Toolbox")
    .option("--target-tier <pattern>", "those with the translation")
    .option(
      "--source-column <column>",
      "the source's column in a table: its header, or its number from 1",
      nameOrNumber,
    )
    .option("--target-column <column>", "the translation's column", nameOrNumber);

/** What is no number stays as it was typed, for the check of the options to name. */
export const numeric = (flags: string, description: string) =>
  new Option(flags, description).argParser((text) => (text.trim() !== "" && Number.isFinite(+text) ? +text : text));

export const beam = () =>
  numeric("--beam <size>", "hypotheses kept for each sentence; 1 is greedy search (default: 5)");

export const lengthPenalty = () =>
  numeric("--length-penalty <power>", "divide a score by the length to this power (default: 1)");

export const threads = () => numeric("--threads <count>", "the most cores to use");
