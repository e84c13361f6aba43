import { Store } from "../../store/store.ts";
import { table } from "../format.ts";
import { type OutputOptions, printResult } from "../output.ts";
import { checkMachine } from "./machine.ts";
import { checkDisk, checkStore } from "./store.ts";

export interface Check {
  name: string;
  /** A `note` is no fault, but worth knowing. */
  status: "ok" | "note" | "problem";
  text: string;
  remedy?: string;
}

export async function doctorCommand(options: OutputOptions & { quick?: boolean; repair?: boolean }): Promise<void> {
  const store = new Store();
  const checks = [...(await checkMachine(store)), checkDisk(store), ...(await checkStore(store, options))];
  const ok = checks.every(({ status }) => status !== "problem");
  const rows = checks.flatMap(({ name, status, text, remedy }) => [
    [name, status, text],
    ...(remedy ? [["", "", remedy]] : []),
  ]);
  printResult(options, { ok, checks }, () => table(rows));
  if (!ok) process.exitCode = 1;
}
