import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../plan/errors.ts";

export function refuseToOverwrite(folder: string, names: string[]): void {
  const taken = names.map((name) => join(folder, name)).find((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (taken) throw new UserError(`${taken} already exists. Move it away, or name another folder.`);
}

/** Writes none if one exists. Returns their paths. */
export function writeNewFiles(folder: string, texts: Record<string, string>): string[] {
  refuseToOverwrite(folder, Object.keys(texts));
  return Object.entries(texts).map(([name, text]) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: "wx" });
    return path;
  });
}
