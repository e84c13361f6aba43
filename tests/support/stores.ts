import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { Store } from "../../store/store.ts";

export function testFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "kunar-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function newStore() {
  return new Store(join(testFolder(), "store")).create();
}

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export function planStep(name, kind, options = {}, inputs = {}) {
  return { name, label: `${kind} ${name}`, kind, options, inputs };
}

export function planOf(...steps) {
  return { experiment: "trial", parameters: {}, steps };
}
