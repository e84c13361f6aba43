import { type Command, Option } from "commander";
import { json, runArgument } from "./options.ts";

export function addReportCommand(program: Command): void {
  program
    .command("report")
    .description("write a run's report as one HTML file, or print its scores as a table")
    .argument(...runArgument)
    .option("--output <file>", "where to write (default: RUN.html; a table goes to standard output)")
    .addOption(
      new Option("--format <name>", "the page, or only its scores (default: by the output's ending, or html)").choices([
        "html",
        "markdown",
        "latex",
        "csv",
      ]),
    )
    .option("--json", "print the findings, and what was written, as JSON")
    .action(async (run, options) => (await import("./report.ts")).reportCommand(run, options));

  program
    .command("ui")
    .description("serve the runs' reports, live, to a browser on this machine")
    .argument("[run]", "print the address of this run's page (default: the list of runs)")
    .option("--port <number>", "the port on 127.0.0.1 (default: a free one)")
    .addOption(json())
    .action(async (run, options) => (await import("./ui.ts")).uiCommand(run, options));

  program
    .command("track")
    .description("send what MLflow lacks of a run to the server in MLFLOW_TRACKING_URI")
    .argument(...runArgument)
    .option("--all", "send every run of the store")
    .addOption(new Option("--follow", "go on sending until the run has ended, and wait out outages").conflicts("all"))
    .addOption(json())
    .action(async (run, options) => (await import("./runs/track.ts")).trackCommand(run, options));
}
