import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { testFolder } from "../support/stores.ts";

test("writers take turns, even after one has died in its turn", async () => {
  const path = join(testFolder(), "log");
  writeFileSync(path, "");
  mkdirSync(`${path}.lock`);
  // Appends as NFS does: learns the length, then writes there.
  const script = `
    import { readFileSync, writeFileSync } from "node:fs";
    import { inTurn } from "${new URL("../../dist/store/network-disk.js", import.meta.url)}";
    const path = process.argv[1];
    for (let count = 0; count < 300; count++) inTurn(path + ".lock", () => writeFileSync(path, readFileSync(path) + "x"));`;
  const write = () => promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, path]);
  await write();
  await Promise.all([write(), write()]);
  expect(readFileSync(path, "utf8")).toHaveLength(900);
});
