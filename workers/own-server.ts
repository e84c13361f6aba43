// The local server of a worker that has no cluster: started again whenever it dies or loses its database.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isOnNetwork } from "../store/network-disk.ts";
import { isFull } from "../store/room.ts";
import type { Store } from "../store/store.ts";
import { temporalProgram } from "../toolchain/temporal.ts";
import type { Settings } from "./config.ts";
import { type LocalServer, startLocalServer } from "./local-server.ts";

export class OwnServer {
  current: LocalServer;
  readonly #databaseIn: string;
  readonly #isTemporary: boolean;

  private constructor(server: LocalServer, databaseIn: string, isTemporary: boolean) {
    this.current = server;
    this.#databaseIn = databaseIn;
    this.#isTemporary = isTemporary;
  }

  static async start(store: Store, { temporal, namespace, database }: Settings): Promise<OwnServer> {
    const folder = store.path("local");
    // SQLite's write-ahead log does not work over a network.
    const isTemporary = database === undefined && isOnNetwork(store.home);
    const own = database && join(database, `kunar-${store.id}`);
    const databaseIn = isTemporary ? mkdtempSync(join(tmpdir(), "kunar-")) : (own ?? folder);
    for (const each of [folder, databaseIn]) mkdirSync(each, { recursive: true });
    const program = await temporalProgram({ temporal });
    return new OwnServer(await startLocalServer({ program, folder, databaseIn, namespace }), databaseIn, isTemporary);
  }

  /** Resolves only once `leaving` is aborted. */
  async keepAlive(leaving: AbortSignal, onRestart: () => void): Promise<void> {
    const check = setInterval(() => this.current.hasDatabase() || this.current.stop(), 1000);
    try {
      for (;;) {
        const how = await this.current.ended;
        // When a whole job is signalled, the worker's own signal may be a moment behind.
        await sleep(50);
        mkdirSync(this.#databaseIn, { recursive: true });
        while (!leaving.aborted && isFull(this.#databaseIn)) await sleep(200);
        if (leaving.aborted) return;
        console.error(`The Temporal server ended with ${how}. Starting it again.`);
        this.current = await this.current.restart();
        if (leaving.aborted) return this.current.stop();
        onRestart();
      }
    } finally {
      clearInterval(check);
    }
  }

  async stop(): Promise<void> {
    await this.current.stop();
    if (this.#isTemporary) rmSync(this.#databaseIn, { recursive: true, force: true });
  }
}
