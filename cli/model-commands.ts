import { type Command, Option } from "commander";
import { beam, format, json, lengthPenalty, numeric, threads, withTrackOptions } from "./options.ts";

export function addModelCommands(program: Command): void {
  withTrackOptions(program.command("translate"))
    .description("draft the translations that files lack, into copies; or translate standard input, line by line")
    .argument("<model>", "RUN/STEP, or the folder of an exported or a saved model")
    .argument("[files...]", "ELAN files, tables or text, as files, folders or globs")
    .option("--output <path>", "the copy's name, or a folder for the copies (default: NAME.drafts.* beside each file)")
    .addOption(format())
    .option("--tag <tag>", "the tag to translate under, for a model that was trained with tags")
    .addOption(beam())
    .addOption(lengthPenalty())
    .addOption(numeric("--n-best <count>", "print up to this many translations of a line, as LINE, SCORE and TEXT"))
    .addOption(new Option("--sample", "draw each piece at random instead of searching").conflicts("beam"))
    .addOption(numeric("--top-k <count>", "sample from this many of the likeliest pieces (default: 10)"))
    .addOption(numeric("--temperature <value>", "sample more safely below 1, more boldly above (default: 1)"))
    .addOption(numeric("--seed <number>", "the seed of the samples (default: 1)"))
    .addOption(numeric("--split-over <pieces>", "translate a longer line sentence by sentence (default: 64)"))
    .addOption(threads())
    .option("--json", "print a JSON object for each line; with files, the listing of drafts as JSON")
    .addOption(new Option("--csv", "with files, print the listing of drafts as CSV").conflicts("json"))
    .action(async (model, files, options) => (await import("./translate.ts")).translateCommand(model, files, options));

  program
    .command("export")
    .description("write a model as ONNX graphs, which translate without Temporal or libtorch; or word vectors")
    .argument("<model>", "RUN/STEP, or a saved model's folder")
    .argument("<folder>", "a new or an empty folder; for word vectors, FILE.vec")
    .option("--precision <type>", "fp32, or int8 for a smaller and faster model (default: fp32)")
    .option("--shortlist", "score only the pieces that the source makes likely; faster, and less exact")
    .addOption(json())
    .action(async (model, folder, options) => (await import("./export.ts")).exportCommand(model, folder, options));
}
