// An artifact is what one step produced: a folder for each output, and a manifest.
import { join } from "node:path";
import { stepKinds } from "../plan/kinds.ts";
import { digestOf, digestOfFile } from "./digest.ts";
import { filesIn, publishFolder, readJson, readUnflushedJson, writeFlushed } from "./disk.ts";
import { keyOf, type Recipe } from "./keys.ts";
import type { Store } from "./store.ts";

export interface Output {
  digest: string;
  /** Each file's digest, by its path in the output's folder. */
  files: Record<string, string>;
}

export interface Artifact {
  key: string;
  recipe: Recipe;
  outputs: Record<string, Output>;
  summary: { text: string; [detail: string]: unknown };
}

const manifestName = "manifest.json";

export function outputFolder(store: Store, key: string, output: string): string {
  return store.path("artifacts", key, output);
}

export function findArtifact(store: Store, key: string): Artifact | undefined {
  return readJson(store.path("artifacts", key, manifestName));
}

/** Takes a damaged manifest for a missing one, where `findArtifact` throws. */
export function readableArtifact(store: Store, key: string): Artifact | undefined {
  return readUnflushedJson(store.path("artifacts", key, manifestName));
}

/** The digest that stands for the whole step: that of its first output. */
export function mainDigestOf({ outputs }: Artifact): string {
  return Object.values(outputs)[0]!.digest;
}

/** `draft` holds one folder for each of the kind's outputs. If the key is taken, the earlier artifact stays. */
export async function publishArtifact(
  store: Store,
  draft: string,
  recipe: Recipe,
  summary: Artifact["summary"],
): Promise<Artifact> {
  const key = keyOf(recipe);
  const outputs: Record<string, Output> = {};
  for (const name of stepKinds[recipe.kind].outputs) {
    const files: Record<string, string> = {};
    for (const path of filesIn(join(draft, name))) files[path] = await digestOfFile(join(draft, name, path));
    outputs[name] = { digest: digestOf(files), files };
  }
  writeFlushed(join(draft, manifestName), JSON.stringify({ key, recipe, outputs, summary } satisfies Artifact));
  await publishFolder(draft, store.path("artifacts", key));
  return findArtifact(store, key)!;
}
