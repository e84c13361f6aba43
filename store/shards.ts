// What is known of a step that has not finished: its finished shards, and how it divides.
import { namesIn, readJson, replaceFile } from "./disk.ts";
import type { Store } from "./store.ts";

export interface ShardLayout {
  shards: number;
  /** The first shard of each round after the first. */
  roundStarts: number[];
}

export const shardFolder = (store: Store, key: string, shard: number) => store.path("shards", key, String(shard));

export function countFinishedShards(store: Store, key: string): number {
  return namesIn(store.path("shards", key)).filter((name) => /^\d+$/.test(name)).length;
}

export const readLayout = (store: Store, key: string) =>
  readJson<ShardLayout>(store.path("shards", key, "layout.json"));

export function writeLayout(store: Store, key: string, layout: ShardLayout): void {
  replaceFile(store.path("shards", key, "layout.json"), JSON.stringify(layout));
}
