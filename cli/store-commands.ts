import { type Command, Option } from "commander";
import { json, runArgument, set } from "./options.ts";

const step = () => new Option("--step <name>", "only this step");
const device = (purpose: string) => new Option("--device <kind>", purpose).choices(["cpu", "cuda"]);

export function addStoreCommands(program: Command): void {
  program
    .command("plan")
    .description("check an experiment, and show what is cached and what would run")
    .argument("<file>", "the experiment")
    .addOption(set())
    .addOption(device("estimate for this device, even if this machine has none"))
    .addOption(json())
    .action(async (file, options) => (await import("./plan.ts")).planCommand(file, options));

  program
    .command("prepare")
    .description("fetch and compile all that an experiment needs, so that it then runs without a network")
    .argument("<file>", "the experiment")
    .addOption(set())
    .addOption(device("what it will run on, even if this machine has none"))
    .addOption(json())
    .action(async (file, options) => (await import("./prepare.ts")).prepareCommand(file, options));

  program
    .command("status")
    .description("show a run's steps and scores")
    .argument(...runArgument)
    .addOption(json())
    .action(async (run, options) => (await import("./runs/status.ts")).statusCommand(run, options));

  program
    .command("runs")
    .description("list the runs, the latest first")
    .addOption(json())
    .action(async (options) => (await import("./runs/status.ts")).runsCommand(options));

  program
    .command("history")
    .description("tell what happened in a run: attempts, failures, resumes and the work lost")
    .argument(...runArgument)
    .addOption(step())
    .addOption(json())
    .action(async (run, options) => (await import("./history/history.ts")).historyCommand(run, options));

  program
    .command("logs")
    .description("print every event of a run")
    .argument(...runArgument)
    .addOption(step())
    .option("-f, --follow", "go on printing for as long as it runs")
    .addOption(json())
    .action(async (run, options) => (await import("./history/logs.ts")).logsCommand(run, options));

  program
    .command("doctor")
    .description("check the toolchain, device, server, disk and store")
    .option("--quick", "check that stored files exist, without reading them")
    .option("--repair", "remove what is damaged, so that it is computed again")
    .addOption(json())
    .action(async (options) => (await import("./doctor/doctor.ts")).doctorCommand(options));

  program
    .command("gc")
    .description("show what no run needs any more; with --yes, remove it")
    .option("--drop <runs...>", "forget these runs, given by id")
    .option("--checkpoints", "also finished trainings' last checkpoints, from which a raised limit would go on")
    .option("--downloads", "also OPUS archives that have been read")
    .option("--answers", "also a language model's answers, which would be paid for again")
    .option("--yes", "remove it")
    .addOption(json())
    .action(async (options) => (await import("./gc.ts")).gcCommand(options));
}
