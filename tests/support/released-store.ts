import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Project } from "./project.ts";

const archive = fileURLToPath(new URL("../fixtures/store-format-1.tar.gz", import.meta.url));

/** numbers-1 has finished, and the training of numbers-2 was killed after update 100. See make-store.ts. */
export function releasedProject() {
  const project = Project.forThisTest({});
  execFileSync("tar", ["-xzf", archive], { cwd: project.folder });
  return project;
}

/** Each path below a folder, with its time and bytes. */
export function snapshotOf(folder) {
  return readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => {
      const stats = statSync(join(folder, name));
      const bytes = stats.isFile() ? readFileSync(join(folder, name)) : "";
      return `${name} ${stats.mtimeMs} ${createHash("md5").update(bytes).digest("hex")}`;
    });
}
