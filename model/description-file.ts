// model.json, and an exported model's export.json. Reading one loads no native code, so a plan can be checked against it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { type StoredArchitecture, storedArchitectureSchema } from "../plan/architecture.ts";
import { UserError } from "../plan/errors.ts";
import type { Sides } from "../plan/handles.ts";
import type { ExportSettings } from "../plan/steps/export.ts";

const FORMAT = 1;
const DESCRIPTION_FILE = "model.json";

const publishedSchema = z.object({ name: z.string(), revision: z.string(), licence: z.string().optional() });

export type PublishedParent = z.output<typeof publishedSchema>;

export interface DescriptionFile {
  architecture: StoredArchitecture;
  /** With these pipelines the model accepts raw text. */
  sides: Sides;
  exported?: ExportSettings;
  /** The published model that it is, or descends from. */
  published?: PublishedParent;
}

export function writeDescriptionFile(folder: string, description: DescriptionFile, name = DESCRIPTION_FILE): void {
  const { architecture, sides, exported, published } = description;
  const stored = { format: FORMAT, architecture, sides, exported, published };
  writeFileSync(join(folder, name), `${JSON.stringify(stored, null, 2)}\n`);
}

export function readDescriptionFile(folder: string, name = DESCRIPTION_FILE): DescriptionFile {
  const path = join(folder, name);
  const read = () => JSON.parse(readFileSync(path, "utf8")) ?? {};
  const { format, architecture, sides, exported, published } = explainDamage(path, read);
  if (format > FORMAT) throw new UserError(`${path} was written by a newer Kunar. Upgrade to use this model.`);
  if (format !== FORMAT || !sides?.source?.pipeline || !sides.target?.pipeline) {
    throw new UserError(`${path} does not describe a model that Kunar trained.`);
  }
  return explainDamage(path, () => ({
    architecture: storedArchitectureSchema.parse(architecture),
    sides,
    exported,
    published: publishedSchema.optional().parse(published),
  }));
}

export function explainDamage<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    throw damageTo(path, cause);
  }
}

export function damageTo(path: string, cause: unknown): UserError {
  const reason = (cause as Error).message.replace(/\.$/, "");
  return new UserError(`${path} is damaged, or does not fit the model's other files: ${reason}.`, { cause });
}
