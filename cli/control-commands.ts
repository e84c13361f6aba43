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
    .action(async (file, options) => (await import("./runs/run.ts")).runCommand(file, options));

  program
    .command("resume")
    .description("go on with a run that was paused, interrupted or cancelled, or that failed")
    .argument(...runArgument)
    .addOption(detach())
    .addOption(foreground())
    .addOption(json())
    .action(async (run, options) => (await import("./runs/run.ts")).resumeCommand(run, options));

  program
    .command("pause")
    .description("set a run aside and free its devices; trainings save a checkpoint first")
    .argument(...runArgument)
    .addOption(json())
    .action(async (run, options) => (await import("./runs/stop.ts")).haltCommand(run, "paused", options));

  program
    .command("finish")
    .description("end one training now, and go on with its best checkpoint")
    .argument("<training>", "RUN/STEP, or a training of the latest run")
    .option("--undo", "let it train on from where it was ended")
    .addOption(json())
    .action(async (training, options) => (await import("./runs/finish.ts")).finishCommand(training, options));

  program
    .command("cancel")
    .description("end a run; trainings save a checkpoint first")
    .argument(...runArgument)
    .addOption(json())
    .action(async (run, options) => (await import("./runs/stop.ts")).haltCommand(run, "cancelled", options));

  program
    .command("worker")
    .description("take steps from a Temporal cluster, for the store in KUNAR_HOME, until stopped")
    .option("--config <file>", "the settings (default: temporal.config.ts, if there is one)")
    .option("--address <host:port>", "the cluster")
    .option("--queue <queues...>", "data, models or both")
    .option("--device <devices...>", "cpu, or one or more cards such as cuda:0")
    .option("--cores <count>", "how many it may use", Number)
    .action(async (options) => (await import("./worker.ts")).workerCommand(options));

  program
    .command("stop")
    .description("end this machine's workers and server; trainings save a checkpoint first")
    .addOption(json())
    .action(async (options) => (await import("./runs/stop.ts")).stopCommand(options));
}
