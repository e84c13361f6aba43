// What can go from the store without any kept run noticing.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { findArtifact } from "./artifacts.ts";
import { namesIn } from "./disk.ts";
import { droppedMark } from "./drop-runs.ts";
import { holderOf } from "./leases.ts";
import { Needs } from "./needs.ts";
import { removalMark } from "./removal.ts";
import { lastStartOf } from "./run-log.ts";
import { currentState } from "./run-state.ts";
import { listRuns, type Run, runExists } from "./runs.ts";
import type { Area, Store } from "./store.ts";
import { temporaryFolders } from "./temporary.ts";

export type GarbageKind =
  "runs" | "artifacts" | "files" | "shards" | "checkpoints" | "downloads" | "answers" | "temporary";

/** Each option frees something that would cost time or money to get back. */
export type Sacrifice = "checkpoints" | "downloads" | "answers";

export interface Garbage {
  kind: GarbageKind;
  path: string;
  /** It stays unless the user gives this option. */
  only?: Sacrifice;
}

/** A file server's clock is not the log's. */
const clockSlackMs = 60_000;
const dayMs = 86_400_000;
const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;

export function findGarbage(store: Store, dropped: Run[] = []): Garbage[] {
  // Listed before the runs are read, so that whatever a running step adds meanwhile is either needed or unseen.
  const list = (area: Area) => store.digestsIn(area).map((name) => ({ name, path: store.path(area, name) }));
  const areas = ["artifacts", "files", "shards", "checkpoints", "downloads"] as const;
  const [artifacts, files, shards, checkpoints, downloads] = areas.map(list);

  const kept = listRuns(store).filter((run) => !dropped.some(({ id }) => id === run.id));
  const needs = new Needs(store, kept);
  const busySince = Math.min(...kept.map((run) => runningSince(store, run)));
  // A worker with other code may work under keys that this code would not give.
  const isIdle = ({ name, path }: { name: string; path: string }) =>
    changedAt(path) < busySince - clockSlackMs && !holderOf(store, name);
  const mayBeUnplaced = ({ path }: { path: string }) =>
    changedAt(path) >= needs.unplacedCheckpointsSince - clockSlackMs;
  const as = (kind: GarbageKind, only?: Sacrifice) => (item: { path: string }) => ({ kind, path: item.path, only });

  const isUnused = ({ name }: { name: string }) => {
    const recipe = needs.artifacts.has(name) ? undefined : findArtifact(store, name)?.recipe;
    return recipe !== undefined && !needs.mayReach(recipe);
  };

  function inGroup(group: { name: string; path: string }): Garbage[] {
    if (!isIdle(group)) return [];
    const ends = needs.trainingEnds.get(group.name);
    const isOpen = needs.unfinished.has(group.name);
    if (!isOpen && mayBeUnplaced(group)) return [];
    if (!isOpen && !ends) return [as("checkpoints")(group)];
    return namesIn(group.path).flatMap((attempt) =>
      namesIn(join(group.path, attempt)).flatMap((name) => {
        const item = { path: join(group.path, attempt, name) };
        if (name.endsWith(".draft") || name.endsWith(removalMark)) return [as("checkpoints")(item)];
        // Each holds the best weights so far. A finished training's best are its artifact.
        if (isOpen) return [];
        return [as("checkpoints", ends!.has(Number(name.split("-")[1])) ? "checkpoints" : undefined)(item)];
      }),
    );
  }

  function inDownloads(folder: { name: string; path: string }): Garbage[] {
    const isToBeRead = needs.downloads.get(folder.name);
    if (isToBeRead || !isIdle(folder)) return [];
    const isArchive = namesIn(folder.path).every((name) => /^(whole|partial|\.)/.test(name));
    if (!isArchive) return [as("answers", "answers")(folder)];
    return [as("downloads", isToBeRead === false ? "downloads" : undefined)(folder)];
  }

  return [
    ...areas.flatMap((area) =>
      namesIn(store.path(area))
        .filter((name) => name.endsWith(removalMark))
        .map((name) => as(area)({ path: store.path(area, name) })),
    ),
    ...remainsOfRuns(store, dropped).map(as("runs")),
    ...files!.filter(({ name }) => !needs.files.has(name)).map(as("files")),
    ...shards!
      .filter((item) => !needs.unfinished.has(item.name) && isIdle(item) && !mayBeUnplaced(item))
      .map(as("shards")),
    ...abandonedWork(store, busySince === Infinity).map(as("temporary")),
    ...checkpoints!.flatMap(inGroup),
    ...downloads!.flatMap(inDownloads),
    ...artifacts!.filter((item) => isUnused(item) && isIdle(item)).map(as("artifacts")),
  ];
}

function runningSince(store: Store, run: Run): number {
  if (currentState(store, run).status !== "running") return Infinity;
  return Date.parse(lastStartOf(store, run.id)!.time);
}

function remainsOfRuns(store: Store, dropped: Run[]): { path: string }[] {
  const isDropped = (id: string) =>
    dropped.some((run) => run.id === id) || (existsSync(store.path("runs", id, droppedMark)) && !runExists(store, id));
  return namesIn(store.path("runs"))
    .filter(isDropped)
    .flatMap((id) =>
      namesIn(store.path("runs", id))
        .filter((name) => name !== droppedMark && name !== "run.json")
        .map((name) => ({ path: store.path("runs", id, name) })),
    );
}

/** Whether a process on another machine lives cannot be asked, so its work is given a day. */
function abandonedWork(store: Store, nothingRuns: boolean): { path: string }[] {
  return temporaryFolders(store).filter(
    ({ path, owner }) =>
      owner === "dead" || (owner === "elsewhere" && nothingRuns && Date.now() - changedAt(path) > dayMs),
  );
}
