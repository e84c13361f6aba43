// Kunar as a user gets it: packed in a fresh clone or fetched from git, and installed far from this checkout.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { packageRoot } from "../../toolchain/package-root.ts";
import { writeFiles } from "../support/stores.ts";
import { tutorialScript } from "./tutorial.ts";

vi.setConfig({ testTimeout: 900_000, hookTimeout: 900_000 });

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "kunar package ")));
const [clone, fromFile, fromGit] = ["a clone", "from a file", "from git"].map((name) => join(scratch, name));

const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(KUNAR_(BRIDGE|HOME)|NODE_PATH)$/.test(name)),
  ),
  // Nothing of this checkout may be found there.
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  // Its install script would fetch a CUDA library that Kunar does not use.
  ONNXRUNTIME_NODE_INSTALL: "skip",
};

async function shell(cwd, script, variables = {}) {
  const options = { cwd, env: { ...env, ...variables }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)("bash", ["-euo", "pipefail", "-c", script], options);
  return stdout;
}

const kunar = (project, args) => shell(project, `node_modules/.bin/kunar ${args}`);

let packed: { filename: string; files: { path: string }[] };

beforeAll(async () => {
  const isSource = (path) => !/^(node_modules|dist|\.git|\.kunar)$/.test(relative(packageRoot, path));
  cpSync(packageRoot, clone, { recursive: true, filter: isSource });
  await shell(
    clone,
    "git init -q && git add . && git -c user.name=Test -c user.email=test@example.org commit -qm Copy",
  );
  writeFiles(clone, { "dist/stale.js": "", "my-experiment.ts": "export default 1;", "recordings/private.eaf": "" });
  [packed] = JSON.parse(await shell(clone, "npm pack --json"));
  for (const project of [fromFile, fromGit]) mkdirSync(project);
});

afterAll(async () => {
  await kunar(fromFile, "stop").catch(() => {});
  rmSync(scratch, { recursive: true, force: true });
});

test("the package has code, types and the manual, and nothing else that lay in the clone", () => {
  const paths = packed.files.map(({ path }) => path);
  expect(paths).toEqual(expect.arrayContaining(["dist/index.d.ts", "tensor/bridge.cc", "docs/tutorial.md", "LICENSE"]));
  expect(paths.filter((path) => /stale|my-experiment|^tests\/|^dist\/(tests|bench|scripts)\//.test(path))).toEqual([]);
  const others = paths.filter((path) => !/\.(js|ts|md)$/.test(path));
  expect(others.sort()).toEqual(["LICENSE", "docs/report.png", "package.json", "tensor/bridge.cc"]);
});

describe("installed from the package", () => {
  let printed: string;
  beforeAll(async () => {
    printed = await shell(fromFile, tutorialScript(), { PACKAGE: join(clone, packed.filename) });
  });

  test("the tutorial leads from ELAN files to drafts", async () => {
    const { status, scores } = JSON.parse(await kunar(fromFile, "status --json"));
    expect(status).toBe("completed");
    expect(scores.find(({ system }) => system === "child").chrf).toBeGreaterThan(60);
    expect(printed).toContain("515 translated sentences, and 25 with a side missing");
    expect(existsSync(join(fromFile, "ur-en-1.html"))).toBe(true);
    expect(readFileSync(join(fromFile, "recordings", "story.drafts.eaf"), "utf8")).toMatch(/TIER_ID="[^"]*draft/);
  });

  test("an exported model translates even if npm left onnxruntime-node out", async () => {
    rmSync(join(fromFile, "node_modules", "onnxruntime-node"), { recursive: true });
    await kunar(fromFile, "export ur-en/child exported");
    const translate = "echo '13 منٹ پہلے' | node_modules/.bin/kunar translate exported";
    expect(await shell(fromFile, translate, { KUNAR_CACHE: join(scratch, "a cache") })).toContain("minutes");
  });

  test.for(["quickstart", "gawarbati", "swiss-german", "tetun", "tibetan"])("the experiment %s loads", async (name) => {
    // With no data, only a parameter that it lacks gives an answer that needs no files.
    await expect(kunar(fromFile, `plan node_modules/kunar/experiments/${name}.ts --set absent=1`)).rejects.toThrow(
      `experiment ${name} has no parameter "absent"`,
    );
  });

  const typeErrors = (project, file, flags) =>
    shell(project, `node "$TSC" --noEmit --strict --target es2023 ${flags} ${file} || true`, {
      TSC: join(packageRoot, "node_modules", "typescript", "bin", "tsc"),
    });

  test.for([
    "--module nodenext",
    "--module nodenext --types node --lib es2023",
    "--module preserve --moduleResolution bundler",
    "--module preserve --moduleResolution bundler --types node --skipLibCheck",
  ])("its types take the tutorial's experiment and refuse wrong wiring, with %s", async (flags) => {
    writeFiles(fromFile, {
      "wrong.ts": `import { read, train } from "kunar";\ntrain("a", read("a", { source: "ur", target: "en" }));`,
    });
    const errors = (await typeErrors(fromFile, "experiment.ts wrong.ts", flags)).match(/^\S.*/gm);
    expect(errors).toEqual([expect.stringMatching(/^wrong\.ts\(2,12\).*'Corpus'.*'Splits'/)]);
  });
});

test("installed from git, it is the same package, and writes and plans the quick start", async () => {
  await shell(fromGit, 'npm install --prefix . "$PACKAGE"', { PACKAGE: `git+${pathToFileURL(clone)}` });
  expect(await shell(scratch, 'diff -r "from git/node_modules/kunar" "from a file/node_modules/kunar"')).toBe("");
  await kunar(fromGit, "init");
  const { steps } = JSON.parse(await kunar(fromGit, "plan experiment.ts --json"));
  expect(steps.map(({ name }) => name)).toContain("child");
});
