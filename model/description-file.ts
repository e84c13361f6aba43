// model.json, and an exported model's export.json. Reading one loads no native code, so a plan can be checked against it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type StoredArchitecture, storedArchitectureSchema } from "../plan/architecture.ts";
import { UserError } from "../plan/errors.ts";
import type { Sides } from "../plan/handles.ts";
import type { ExportSettings } from "../plan/steps/export.ts";

const FORMAT = 1;
const DESCRIPTION_FILE = "model.json";

export interface DescriptionFile {
  architecture: StoredArchitecture;
  /** With these pipelines the model accepts raw text. */
  sides: Sides;
  exported?: ExportSettings;
}

export function writeDescriptionFile(folder: string, description: DescriptionFile, name = DESCRIPTION_FILE): void {
  const { architecture, sides, exported } = description;
  writeFileSync(join(folder, name), `${JSON.stringify({ format: FORMAT, architecture, sides, exported }, null, 2)}\n`);
}

export function readDescriptionFile(folder: string, name = DESCRIPTION_FILE): DescriptionFile {
  const path = join(folder, name);
  const read = () => JSON.parse(readFileSync(path, "utf8")) ?? {};
  const { format, architecture, sides, exported } = explainDamage(path, read);
  if (format > FORMAT) throw new UserError(`${path} was written by a newer Kunar. Upgrade to use this model.`);
  if (format !== FORMAT || !sides?.source?.pipeline || !sides.target?.pipeline) {
    throw new UserError(`${path} does not describe a model that Kunar trained.`);
  }
  return { architecture: explainDamage(path, () => storedArchitectureSchema.parse(architecture)), sides, exported };
}

export function explainDamage<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new UserError(`${path} is damaged, or does not fit the model's other files: ${reason}.`, { cause });
  }
}
