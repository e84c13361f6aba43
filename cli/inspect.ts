import { UserError } from "../plan/errors.ts";
import { filesAt } from "./given-files.ts";
import type { OutputOptions } from "./output.ts";

export interface InspectOptions extends OutputOptions {
  dropped?: string;
}

export async function inspectCommand(subject: string, more: string[], options: InspectOptions): Promise<void> {
  const subjects = [subject, ...more];
  const found = await Promise.all(subjects.map(filesAt));
  const missing = subjects.find((_, index) => found[index]!.length === 0);
  if (missing === undefined) {
    if (options.dropped) throw new UserError(`--dropped is for RUN/STEP, and ${subject} is a file.`);
    return (await import("./inspect-files.ts")).inspectFiles(found.flat(), options);
  }
  if (more.length > 0 || !/^[^./*][^/*]*\/[^/*]+$/.test(subject)) {
    throw new UserError(`There is no file ${missing}. Give files, or one step as RUN/STEP.`);
  }
  return (await import("./inspect-step.ts")).inspectStep(subject, options);
}
