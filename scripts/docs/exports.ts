// What index.ts exports, read from the source: comments, signatures, and the schemas that the signatures name.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createJiti } from "jiti";
import { globSync } from "tinyglobby";
import type { z } from "zod";
import { packageRoot } from "../../toolchain/package-root.ts";
import { code, prose } from "./markdown.ts";
import { type OptionRow, optionRows } from "./options.ts";

/** One overload of a function. */
export interface Signature {
  text: string;
  purpose: string;
  options: OptionRow[];
  /** The type that the options extend. */
  inherits?: string;
}

export interface Export {
  name: string;
  isType: boolean;
  purpose: string;
  signatures: Signature[];
}

const jiti = createJiti(import.meta.url, { fsCache: false });
const sourceOf = (path: string) => readFileSync(join(packageRoot, path), "utf8");
const oneLine = (text = "") =>
  text
    .replace(/\n\s*\*/g, "")
    .replace(/\s+/g, " ")
    .trim();

const comment = String.raw`(?:/\*\*((?:(?!\*/)[^])*)\*/\s*)?`;

/** Most schemas are private to their files, so a copy of the file is loaded that exports this one. */
function schemaIn(path: string, name: string): z.ZodObject {
  const source = `${sourceOf(path)}\nexport const documented = ${name};`;
  const filename = join(packageRoot, path.replace(/\.ts$/, `.${name}.ts`));
  return (jiti.evalModule(source, { filename }) as { documented: z.ZodObject }).documented;
}

function optionsOf(path: string, type: string): Pick<Signature, "options" | "inherits"> {
  const schema = /^z\.input<typeof (\w+)>/.exec(type)?.[1];
  if (schema) return { options: optionRows(schemaIn(path, schema)) };
  for (const file of [path, ...globSync("plan/**/*.ts", { cwd: packageRoot }).sort()]) {
    const alias = new RegExp(`\\btype ${type} = (.*);`).exec(sourceOf(file));
    if (alias) return optionsOf(file, alias[1]!);
    const [, inherits, body] =
      new RegExp(`\\binterface ${type}(?: extends (.*))? {\\n([^]*?)^}`, "m").exec(sourceOf(file)) ?? [];
    if (!body) continue;
    const fields = [...body.matchAll(new RegExp(`${comment}(\\w+)(\\??): (.*);`, "g"))];
    const options = fields.map(
      ([, meaning, name, optional, takes]): OptionRow => [
        code(name!),
        code(takes!),
        optional ? "" : "required",
        prose(oneLine(meaning)),
      ],
    );
    return { options, inherits };
  }
  throw new Error(`${path}: the options of type ${type} have no schema or interface that the reference can show.`);
}

function signaturesOf(path: string, name: string): Signature[] {
  const declaration = new RegExp(`${comment}^export (?:async )?function (${name}[<(][^]*?)(;| {)$`, "gm");
  const found = [...sourceOf(path).matchAll(declaration)];
  const overloads = found.filter(([, , , end]) => end === ";");
  return (overloads.length > 0 ? overloads : found).map(([, purpose, declared]) => {
    const text = oneLine(declared).replace("( ", "(").replace(/,? \)/, ")");
    const [parameter, mark, type, byDefault] = /\boptions(\??): ([\w.]+(?:<typeof \w+>)?)( = {})?/.exec(text) ?? [];
    return {
      text: parameter ? text.replace(parameter, mark || byDefault ? "options?" : "options") : text,
      purpose: prose(oneLine(purpose)),
      ...(type ? optionsOf(path, type) : { options: [] }),
    };
  });
}

export function publicExports(): Export[] {
  const statements = [...sourceOf("index.ts").matchAll(/^export (type )?{([^}]*)} from "\.\/(.*)";/gm)];
  return statements.flatMap(([, allTypes, list, path]) =>
    [...list!.matchAll(/(type )?(\w+)/g)].map(([, oneType, name]) => {
      const declaration = new RegExp(`${comment}^export (?:const|type|interface) ${name}\\b`, "m");
      return {
        name: name!,
        isType: Boolean(allTypes || oneType),
        purpose: prose(oneLine(declaration.exec(sourceOf(path!))?.[1])),
        signatures: signaturesOf(path!, name!),
      };
    }),
  );
}
