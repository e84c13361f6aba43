// model.json. Reading it loads no native code, so a plan can be checked against it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Architecture, architectureSchema } from "../plan/architecture.ts";
import { UserError } from "../plan/errors.ts";
import type { Sides } from "../plan/handles.ts";

const FORMAT = 1;
const DESCRIPTION_FILE = "model.json";

export interface DescriptionFile {
  architecture: Architecture;
  /** With these pipelines the model accepts raw text. */
  sides: Sides;
}

export function writeDescriptionFile(folder: string, { architecture, sides }: DescriptionFile): void {
  writeFileSync(
    join(folder, DESCRIPTION_FILE),
    `${JSON.stringify({ format: FORMAT, architecture, sides }, null, 2)}\n`,
  );
}

export function readDescriptionFile(folder: string): DescriptionFile {
  const path = join(folder, DESCRIPTION_FILE);
  const { format, architecture, sides } = explainDamage(path, () => JSON.parse(readFileSync(path, "utf8")) ?? {});
  if (format > FORMAT) throw new UserError(`${path} was written by a newer Kunar. Upgrade to use this model.`);
  if (format !== FORMAT || !sides?.source?.pipeline || !sides.target?.pipeline) {
    throw new UserError(`${path} does not describe a model that Kunar trained.`);
  }
  return { architecture: explainDamage(path, () => architectureSchema.parse(architecture)), sides };
}

export function explainDamage<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new UserError(`${path} is damaged, or does not fit the model's other files: ${reason}.`, { cause });
  }
}
