// Arguments and options that several commands take.
import { Option } from "commander";

export const runArgument = [
  "[run]",
  "a run's id, or an experiment's name for its latest run (default: the latest)",
] as const;

export const json = () => new Option("--json", "print the result as JSON");

export const set = () =>
  new Option("--set <name=value>", "set a parameter of the experiment; may be repeated").argParser<string[]>(
    (setting, earlier = []) => [...earlier, setting],
  );
