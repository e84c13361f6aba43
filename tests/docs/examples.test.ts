// Every TypeScript block of the manual is type-checked, and those that call steps are planned.
import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import * as kunar from "../../index.ts";
import { packageRoot } from "../../toolchain/package-root.ts";
import { configSchema } from "../../workers/config.ts";
import { writeFiles } from "../support/stores.ts";
import { preambleFor } from "./free-names.ts";
import { blocksIn } from "./manual.ts";

const importLines = /^import [^;]*;/gm;

function kindOf(code) {
  if (code.includes("export default defineConfig")) return "configuration";
  if (code.includes("export default experiment")) return "experiment";
  return /^export |\bawait /m.test(code) ? "program" : "fragment";
}

/** A block that shows its imports must show them all. A fragment becomes the body of an experiment. */
function moduleOf({ page, code }) {
  const imports = code.match(importLines) ?? [`import { ${Object.keys(kunar).join(", ")} } from "kunar";`];
  const rest = code.replace(importLines, "");
  const body =
    kindOf(code) === "fragment"
      ? `export default kunar.experiment("example", () => { ${preambleFor(page, rest)} {\n${rest}} });`
      : rest;
  return `import * as kunar from "kunar"; ${imports.join(" ")} ${body}`;
}

const examples = blocksIn("ts").map((block) => ({
  ...block,
  kind: kindOf(block.code),
  file: `${block.place.replace(/\W/g, "-")}.ts`,
}));
const ofKind = (...kinds) => examples.filter(({ kind }) => kinds.includes(kind));

const folder = realpathSync(mkdtempSync(join(tmpdir(), "kunar-examples-")));
afterAll(() => rmSync(folder, { recursive: true }));
writeFiles(folder, {
  ...Object.fromEntries(examples.map((example) => [example.file, moduleOf(example)])),
  "boilerplate.json": '["Click here"]',
  "tsconfig.json": JSON.stringify({
    extends: join(packageRoot, "tsconfig.json"),
    compilerOptions: {
      module: "preserve",
      noUncheckedIndexedAccess: false,
      rewriteRelativeImportExtensions: false,
      allowImportingTsExtensions: true,
      typeRoots: [join(packageRoot, "node_modules", "@types")],
    },
    include: ["*.ts"],
  }),
});

const defaultOf = async (file) => (await import(join(folder, file))).default;

test("the examples have no type errors", () => {
  const compiler = join(packageRoot, "node_modules", "typescript", "bin", "tsc");
  const { status, stdout } = spawnSync(process.execPath, [compiler], { cwd: folder, encoding: "utf8" });
  expect(stdout).toBe("");
  expect(status).toBe(0);
  expect(examples.length).toBeGreaterThan(30);
});

test.for(ofKind("experiment", "fragment"))("the example at $place makes a plan", async ({ file }) => {
  expect((await defaultOf(file)).plan().steps).not.toEqual([]);
});

test.for(ofKind("configuration"))("the configuration at $place is accepted", async ({ file }) => {
  expect(configSchema.safeParse(await defaultOf(file)).error).toBeUndefined();
});
