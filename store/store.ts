import { randomBytes } from "node:crypto";
import { linkSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../plan/errors.ts";
import { hasCode, namesIn, readJson, writeFlushed } from "./disk.ts";

/** Raise it when an older Kunar would misread what this one writes. */
export const storeFormat = 1;

export type Area =
  | "artifacts"
  | "checkpoints"
  | "downloads"
  | "endings"
  | "files"
  | "leases"
  | "local"
  | "runs"
  | "shards"
  | "temporary"
  | "workers";

interface Marker {
  format: number;
  id: string;
}

/** The folder that holds everything Kunar has computed. Opening it creates nothing. */
export class Store {
  readonly home: string;

  constructor(home = process.env.KUNAR_HOME || ".kunar") {
    this.home = resolve(home);
    const format = this.marker()?.format ?? storeFormat;
    if (format > storeFormat) {
      throw new UserError(
        `The store ${this.home} has format ${format}, and this Kunar reads formats up to ${storeFormat}. ` +
          "Upgrade Kunar, or set KUNAR_HOME to another folder.",
      );
    }
  }

  /** Tells this store's workflows from those of others on a shared cluster. */
  get id(): string {
    return this.marker()!.id;
  }

  /** False for a folder that was never made a store, whatever it holds. */
  get exists(): boolean {
    return this.marker() !== undefined;
  }

  path(area: Area, ...parts: string[]): string {
    return join(this.home, area, ...parts);
  }

  /** The keys or digests that an area holds something under. */
  digestsIn(area: Area): string[] {
    return namesIn(this.path(area)).filter((name) => /^[0-9a-f]{64}$/.test(name));
  }

  create(): this {
    if (this.exists) return this;
    mkdirSync(this.home, { recursive: true });
    const marker: Marker = { format: storeFormat, id: randomBytes(4).toString("hex") };
    const draft = join(this.home, `store.${marker.id}`);
    writeFlushed(draft, JSON.stringify(marker));
    try {
      linkSync(draft, join(this.home, "store.json"));
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
    } finally {
      rmSync(draft);
    }
    return this;
  }

  private marker(): Marker | undefined {
    return readJson<Marker>(join(this.home, "store.json"));
  }
}
