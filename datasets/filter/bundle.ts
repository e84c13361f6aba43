import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import { UserError } from "../../plan/errors.ts";
import { type Bundle, messageOf, runBundle } from "./user-function.ts";

const jiti = createJiti(import.meta.url, { fsCache: false });

/** How jiti reports a syntax error. */
const failedTransform = /^exports\.__JITI_ERROR__ = (.*)/;

/** Loads the module once, which both checks it and shows exactly what it imports. The result has no absolute path. */
export function bundleUserFunction(file: string): string {
  if (!existsSync(file)) throw new UserError(`there is no module ${file}. Paths start at the working folder.`);
  const paths: string[] = [];
  const bundle: Bundle = [];
  const add = (path: string) => {
    if (!paths.includes(path)) {
      bundle.push({ name: basename(path), code: commonJsOf(path), imports: {} });
      paths.push(path);
    }
    return paths.indexOf(path);
  };
  try {
    add(realpathSync(file));
    runBundle(bundle, (importer, specifier) => {
      const url = jiti.esmResolve(specifier, { parentURL: paths[importer], try: true });
      if (!url) throw new Error(`${bundle[importer]!.name} imports "${specifier}", which cannot be found.`);
      return add(fileURLToPath(url));
    });
  } catch (error) {
    throw new UserError(`${file}: ${messageOf(error)}`);
  }
  return JSON.stringify(bundle);
}

function commonJsOf(path: string): string {
  const source = readFileSync(path, "utf8");
  if (path.endsWith(".json")) return `module.exports = JSON.parse(${JSON.stringify(source.trim())});`;
  const code = jiti.transform({ source, filename: `/${basename(path)}`, ts: /\.[cm]?ts$/.test(path) });
  const failure = failedTransform.exec(code)?.[1];
  if (!failure) return code;
  const { line, message } = JSON.parse(failure) as { line: number; message: string };
  throw new Error(`syntax error at ${relative(".", path)}:${line}: ${message.trim()}`);
}
