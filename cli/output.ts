// Results go to standard output, and everything else to standard error.
import { isUserError } from "../plan/errors.ts";
import { printable, printableLines } from "./printable.ts";

export interface OutputOptions {
  json?: boolean;
}

/** In a list of lines, a line break from a user's file is escaped too, so that it cannot pass for a line of ours. */
export function printResult({ json }: OutputOptions, value: unknown, show: () => string | string[]): void {
  const shown = json ? JSON.stringify(value, null, 2) : show();
  console.log(typeof shown === "string" ? printableLines(shown) : shown.map(printable).join("\n"));
}

export function report(line: string): void {
  console.error(printableLines(line));
}

export function reportFailure(error: unknown): void {
  process.exitCode = 1;
  const message = error instanceof Error ? error.message : String(error);
  if (process.env.KUNAR_DEBUG) console.error(error);
  else report(`kunar: ${message}${isUserError(error) ? "" : " (KUNAR_DEBUG=1 shows where this came from.)"}`);
}

/** As in `kunar translate MODEL | head`. */
export function endQuietlyOnClosedPipe(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") reportFailure(error);
    process.exit();
  });
}
