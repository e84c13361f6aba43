import { join } from "node:path";
import { UserError } from "../plan/errors.ts";
import type { Report } from "./cache.ts";
import { installPackages } from "./conda.ts";
import { findProgram } from "./programs.ts";

const TEMPORAL_VERSION = "1.7.0";

/** The path of Temporal's command-line program: the one that the settings name, or Kunar's own. */
export async function temporalProgram(settings: { temporal?: string; report?: Report } = {}): Promise<string> {
  if (settings.temporal !== undefined) {
    const program = findProgram(settings.temporal);
    if (program) return program;
    throw new UserError(`The Temporal program "${settings.temporal}" was not found. Correct or remove that setting.`);
  }
  const packages = [`temporalio-cli=${TEMPORAL_VERSION}`];
  return join(await installPackages(`temporal-${TEMPORAL_VERSION}`, packages, settings.report), "bin", "temporal");
}
