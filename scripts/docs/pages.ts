// The pages that are partly written from the code.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../toolchain/package-root.ts";
import { configSchema } from "../../workers/config.ts";
import { commandsReference } from "./commands.ts";
import { optionRows, optionTable } from "./options.ts";
import { stepsReference } from "./steps.ts";

const start = "<!-- From here to the next comment, `npm run docs` writes this page. -->";
const end = "<!-- End of what `npm run docs` writes. -->";

const generators: Record<string, () => string> = {
  "docs/steps.md": stepsReference,
  "docs/commands.md": commandsReference,
  "docs/configuration.md": () => optionTable(optionRows(configSchema)),
};

export const generatedPages = Object.keys(generators);

/** The page as it should be. */
export function freshPage(page: string): string {
  const text = readFileSync(join(packageRoot, page), "utf8");
  const [from, to] = [text.indexOf(start), text.indexOf(end)];
  if (from < 0 || to < from) throw new Error(`${page} has lost the comments around its generated part.`);
  return [text.slice(0, from) + start, generators[page]!(), text.slice(to)].join("\n\n");
}
