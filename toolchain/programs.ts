import { execFile } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, resolve } from "node:path";
import { promisify } from "node:util";
import { UserError } from "../plan/errors.ts";

/** Finds a program as a shell would: by its path if it has one, otherwise on the PATH. */
export function findProgram(name: string): string | undefined {
  const folders = name.includes("/") ? ["."] : (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** `failure` opens the message, and the end of the program's own complaint closes it. */
export async function runProgram(program: string, args: string[], failure: string, variables = {}): Promise<void> {
  try {
    await promisify(execFile)(program, args, { maxBuffer: 2 ** 28, env: { ...process.env, ...variables } });
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw new UserError(`${failure}\n${(stderr || message).trim().split("\n").slice(-12).join("\n")}`);
  }
}
