// Checks what the store holds against the digests that it was stored under.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { stepKinds } from "../plan/kinds.ts";
import { type Artifact, outputFolder, readableArtifact } from "./artifacts.ts";
import { digestOf, digestOfFile } from "./digest.ts";
import { filesIn, hasCode, namesIn, readUnflushedJson, unlessMissing } from "./disk.ts";
import { storedFilePath } from "./files.ts";
import { keyOf } from "./keys.ts";
import { runExists } from "./runs.ts";
import type { Store } from "./store.ts";

export interface Damage {
  /** A stray is a file that was put into a sound artifact. */
  kind: "artifact" | "file" | "stray";
  /** A key, or a file's digest. */
  name: string;
  problem: string;
  /** What must go for it to be made afresh. */
  paths: string[];
}

/** `quick` looks only at names. `onRead` hears of the bytes read so far. */
export async function findDamage(store: Store, quick: boolean, onRead: (bytes: number) => void = () => {}) {
  const digests = new Map<string, string | undefined>();
  let bytes = 0;
  /** A file with many links is read once. */
  async function matches(path: string, digest: string): Promise<boolean> {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (!stats || quick) return stats !== undefined;
    const file = `${stats.dev}:${stats.ino}`;
    if (!digests.has(file)) {
      const unreadable = (error: unknown) => (hasCode(error, "EIO", "ENOENT") ? undefined : Promise.reject(error));
      digests.set(file, await digestOfFile(path).catch(unreadable));
      bytes += Number(stats.size);
      onRead(bytes);
    }
    return digests.get(file) === digest;
  }

  async function problemWith(key: string, artifact?: Artifact): Promise<string | undefined> {
    if (!artifact?.outputs || keyOf(artifact.recipe) !== key) return "its manifest is damaged";
    for (const [output, { digest, files }] of Object.entries(artifact.outputs)) {
      const folder = outputFolder(store, key, output);
      if (digestOf(files) !== digest) return "its manifest is damaged";
      if (!existsSync(folder)) return `${output}/ is missing`;
      for (const [name, expected] of Object.entries(files)) {
        const path = join(folder, name);
        if (!(await matches(path, expected)))
          return `${output}/${name} ${existsSync(path) ? "has changed" : "is missing"}`;
      }
    }
    return undefined;
  }

  const damage: Damage[] = [];
  const [keys, files] = [store.digestsIn("artifacts"), store.digestsIn("files")];
  for (const key of keys) {
    const artifact = readableArtifact(store, key);
    const problem = await problemWith(key, artifact);
    const paths = [store.path("artifacts", key), ...sourcesOfLinks(store, key, artifact)];
    if (problem) damage.push({ kind: "artifact", name: key, problem, paths });
    else damage.push(...straysIn(store, artifact!));
  }
  for (const name of files) {
    const path = storedFilePath(store, name);
    if (!(await matches(path, name))) damage.push({ kind: "file", name, problem: "it has changed", paths: [path] });
  }
  // What `gc` removed meanwhile is no damage.
  return { damage: damage.filter(({ paths }) => existsSync(paths[0]!)), artifacts: keys.length, files: files.length };
}

function straysIn(store: Store, { key, outputs }: Artifact): Damage[] {
  return Object.entries(outputs).flatMap(([output, { files }]) => {
    const folder = outputFolder(store, key, output);
    return (unlessMissing(() => filesIn(folder)) ?? [])
      .filter((name) => !Object.hasOwn(files, name) && !name.startsWith("."))
      .map((name): Damage => {
        const problem = `${output}/${name} does not belong there`;
        return { kind: "stray", name: key, problem, paths: [join(folder, name)] };
      });
  });
}

/** A step would link the same damaged files again from these. A training's checkpoints have checksums of their own. */
function sourcesOfLinks(store: Store, key: string, artifact?: Artifact): string[] {
  const hasChecksums = artifact?.recipe && stepKinds[artifact.recipe.kind]?.limits;
  return [store.path("shards", key), ...(hasChecksums ? [] : [store.path("checkpoints", key)])];
}

/** Runs whose own records cannot be read, which would trip every command that lists them. */
export function unreadableRuns(store: Store): string[] {
  const isWhole = (id: string, name: string) => readUnflushedJson(store.path("runs", id, name)) !== undefined;
  return namesIn(store.path("runs")).filter(
    (id) => runExists(store, id) && !(isWhole(id, "run.json") && isWhole(id, "plan.json")),
  );
}
