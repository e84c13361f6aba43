// A user's module and all that it imports, as one JSON file that any worker can run.
import { readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { compileFunction } from "node:vm";
import { UserError } from "../../plan/errors.ts";
import type { Row } from "../corpus.ts";

export interface BundledModule {
  name: string;
  /** CommonJS. */
  code: string;
  /** Positions in the bundle, by what the code passes to `require`. */
  imports: Record<string, number>;
}

/** The user's own module comes first. */
export type Bundle = BundledModule[];

const requireBuiltin = createRequire(import.meta.url);

export const messageOf = (error: unknown) => String((error as Error | undefined)?.message ?? error);

function notBundled(_: number, specifier: string): never {
  throw new Error(`"${specifier}" was not bundled. Import it at the top of the module.`);
}

/** Runs the bundle and returns its function. `addImport` is asked for each module that the bundle lacks. */
export function runBundle(
  bundle: Bundle,
  addImport: (importer: number, specifier: string) => number = notBundled,
): (row: Row) => unknown {
  const started = new Map<number, { exports: unknown }>();
  function exportsOf(position: number): unknown {
    if (!started.has(position)) {
      const { name, code, imports } = bundle[position]!;
      const module = { exports: {} };
      started.set(position, module);
      const require = (specifier: string) => {
        if (isBuiltin(specifier)) return requireBuiltin(specifier);
        if (!Object.hasOwn(imports, specifier)) imports[specifier] = addImport(position, specifier);
        return exportsOf(imports[specifier]!);
      };
      const run = compileFunction(code, ["module", "exports", "require"], { filename: name });
      run.call(module.exports, module, module.exports, require);
    }
    return started.get(position)!.exports;
  }
  const exported = exportsOf(0);
  const main = (exported as { default?: unknown } | undefined)?.default ?? exported;
  if (typeof main === "function") return main as (row: Row) => unknown;
  throw new Error("it exports no function. It needs: export default (row) => ...");
}

/** Tells whether the user's function refuses a row. */
export function loadUserTest({ name, path }: { name: string; path: string }): (row: Row) => boolean {
  const keeps = runBundle(JSON.parse(readFileSync(path, "utf8")));
  return (row) => {
    let answer: unknown;
    try {
      // A copy, so that the function cannot change what is deduplicated.
      answer = keeps({ ...row });
    } catch (error) {
      throw new UserError(`${name} failed on the row from ${row.origin}: ${messageOf(error)}`);
    }
    if (typeof answer === "boolean") return !answer;
    if (answer instanceof Promise) answer.catch(() => {});
    const given = answer instanceof Promise ? "a promise" : `a value of type ${typeof answer}`;
    throw new UserError(`${name} must return true or false, but gave ${given} for the row from ${row.origin}.`);
  };
}
