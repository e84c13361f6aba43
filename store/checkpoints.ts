import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "./disk.ts";
import { checkpointKeyOf, type Recipe } from "./keys.ts";
import type { Store } from "./store.ts";

const groupFolder = (store: Store, recipe: Recipe) => store.path("checkpoints", checkpointKeyOf(recipe));

/** The folders in which attempts at this recipe, under any limits, left something. Oldest first. */
export function checkpointFolders(store: Store, recipe: Recipe): string[] {
  const group = groupFolder(store, recipe);
  return namesIn(group)
    .map((name) => join(group, name))
    .filter((folder) => namesIn(folder).length > 0);
}

/** Each attempt writes only into its own folder, so one that was given up for dead can spoil nothing. */
export function newCheckpointFolder(store: Store, recipe: Recipe): string {
  const folder = join(groupFolder(store, recipe), `${Date.now()}-${randomBytes(4).toString("hex")}`);
  mkdirSync(folder, { recursive: true });
  return folder;
}
