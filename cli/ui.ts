import { UserError } from "../plan/errors.ts";
import { addressOf } from "../report/live/frame.ts";
import { serveStore } from "../report/live/server.ts";
import { findRun } from "../store/runs.ts";
import { Store } from "../store/store.ts";
import { type OutputOptions, printResult, report } from "./output.ts";

interface UiOptions extends OutputOptions {
  port?: string;
}

export async function uiCommand(reference: string | undefined, { port = "0", ...options }: UiOptions): Promise<void> {
  if (!/^\d+$/.test(port) || Number(port) > 65_535) throw new UserError("--port takes a number from 0 to 65535.");
  const store = new Store();
  const page = reference === undefined ? "" : addressOf("run", findRun(store, reference).id);
  const served = await serveStore(store, Number(port));
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, served.close);
  // No browser is started, because its command line would show the secret to every user of the machine.
  const url = served.url + page;
  printResult(options, { url }, () => url);
  report(`Open that address to see the runs in ${store.home}. Ctrl-C stops serving, and no run.`);
}
