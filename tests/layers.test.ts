import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";

/** From the top: a folder imports only from those after it. */
const LAYERS = [
  "experiments",
  "cli",
  "serve",
  "report",
  "workers",
  "workflows",
  "activities",
  "evaluation",
  "model",
  "datasets",
  "store",
  "metrics",
  "tensor",
  "text",
  "toolchain",
  "plan",
];
const OUTSIDE_THE_LAYERS = ["bench", "bin", "dist", "docs", "node_modules", "scripts", "tests"];

const root = fileURLToPath(new URL("..", import.meta.url));
const files = globSync("*/**/*.ts", { cwd: root, ignore: OUTSIDE_THE_LAYERS.map((folder) => `${folder}/**`) });
const folderOf = (path) => path.split("/")[0];

// `import { type A }` still loads the module, so only `import type` counts as taking types.
const IMPORT = /^(?:import|export)( type)?\s(?:[\w\s,*{}$]+\sfrom\s)?"([^"]+)"|\bimport\(\s*"([^"]+)"/gm;

function importsOf(file, code) {
  return [...code.matchAll(IMPORT)].map(([, typesOnly, named, dynamic]) => {
    const specifier = named ?? dynamic;
    const folder = specifier.startsWith(".") ? folderOf(posix.join(posix.dirname(file), specifier)) : undefined;
    return { specifier, folder, typesOnly: Boolean(typesOnly) };
  });
}

function isAllowed(own, { specifier, folder, typesOnly }) {
  if (folder === own) return true;
  if (own === "experiments") return specifier === "kunar" || specifier.startsWith("node:");
  if (folder === undefined) return specifier !== "kunar" && !(own === "plan" && specifier.startsWith("node:"));
  if (own === "workflows" && folder === "activities") return typesOnly;
  return LAYERS.indexOf(folder) > LAYERS.indexOf(own);
}

const breaches = (file, code) =>
  importsOf(file, code)
    .filter((imported) => !isAllowed(folderOf(file), imported))
    .map(({ specifier }) => `${file} imports ${specifier}`);

test("every source folder has a place in the order", () => {
  expect(files).toContain("plan/plan.ts");
  expect(files.filter((file) => !LAYERS.includes(folderOf(file)))).toEqual([]);
});

test("a folder imports only from those below it", () => {
  expect(files.flatMap((file) => breaches(file, readFileSync(`${root}/${file}`, "utf8")))).toEqual([]);
});

test.each([
  ["text/a/b.ts", 'import {\n  one,\n  two,\n} from "../../model/c.ts";'],
  ["text/a.ts", 'export * from "../cli/c.ts";'],
  ["text/a.ts", 'const c = await import("../store/c.ts");'],
  ["text/a.ts", 'import "../index.ts";'],
  ["plan/a.ts", 'import { readFileSync } from "node:fs";'],
  ["workflows/a.ts", 'import { type C } from "../activities/c.ts";'],
  ["experiments/a.ts", 'import type { C } from "../plan/c.ts";'],
  ["experiments/a.ts", 'import { z } from "zod";'],
])("a breach is noticed in %s: %j", (file, code) => {
  expect(breaches(file, code)).toHaveLength(1);
});

test("importing kunar loads no native code", () => {
  const script = `
    import { createJiti } from "jiti";
    const kunar = await createJiti(import.meta.url).import("./index.ts");
    const addons = process.report.getReport().sharedObjects.filter((path) => path.endsWith(".node"));
    console.log(JSON.stringify({ experiment: typeof kunar.experiment, addons }));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: root, encoding: "utf8" });
  expect(JSON.parse(output)).toEqual({ experiment: "function", addons: [] });
});
