// Temporal's single-process server, on loopback. Its database is only a convenience: the store is the truth.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, openSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../plan/errors.ts";
import { writeFlushed } from "../store/disk.ts";
import { isFull } from "../store/room.ts";
import { withClient } from "./client.ts";
import { endOf, tieToThisProcess } from "./lifeline.ts";

export interface ServerPlace {
  program: string;
  /** For its log. */
  folder: string;
  /** Where its database's folder goes, if not in `folder`. */
  databaseIn?: string;
  namespace: string;
}

export interface LocalServer {
  address: string;
  ui: string;
  pid: number;
  ended: Promise<string>;
  /** Starts it again, after it has ended, where its clients expect it. */
  restart(): Promise<LocalServer>;
  hasDatabase(): boolean;
  stop(): Promise<void>;
}

const loopback = "127.0.0.1";
const startLimitMs = 60_000;
const retention = "3650 days";
const databaseFile = "temporal.db";
/** At the default of 20 a second, each step waits a tenth of a second for nothing. */
const dispatchRate = "history.transferProcessorMaxPollRPS=1000";

const databaseOf = ({ folder, databaseIn = folder }: ServerPlace) => join(databaseIn, "temporal");
/** A server killed during its very first start leaves a database that it cannot open. */
const markerOf = (place: ServerPlace) => join(databaseOf(place), "ready");
const hasDatabase = (place: ServerPlace) => [markerOf(place), join(databaseOf(place), databaseFile)].every(existsSync);

export async function startLocalServer(place: ServerPlace, ports?: number[]): Promise<LocalServer> {
  const database = databaseOf(place);
  const start = async () => launch(place, ports ?? (await freePorts()));
  if (hasDatabase(place)) {
    const server = await start().catch(() => undefined);
    if (server) return server;
    if (isFull(database)) throw new UserError(`The disk that holds ${database} is full. Make room, and try again.`);
  }
  rmSync(markerOf(place), { force: true });
  rmSync(database, { recursive: true, force: true });
  mkdirSync(database, { recursive: true });
  // Another program may take a free port before the server does.
  const server = await start().catch(start);
  writeFlushed(markerOf(place), "");
  return server;
}

async function freePorts(): Promise<number[]> {
  const listeners = [createServer(), createServer()].map((listener) => listener.listen(0, loopback));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const ports = listeners.map((listener) => (listener.address() as AddressInfo).port);
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  return ports;
}

async function launch(place: ServerPlace, ports: number[]): Promise<LocalServer> {
  const { program, folder, namespace } = place;
  const [port, uiPort] = ports as [number, number];
  const flags = {
    ip: loopback,
    port,
    "ui-port": uiPort,
    namespace,
    "db-filename": databaseFile,
    "sqlite-pragma": "journal_mode=WAL",
    "dynamic-config-value": dispatchRate,
    "log-level": "error",
  };
  const logPath = join(folder, "server.log");
  const log = openSync(logPath, "a");
  const child = spawn(program, ["server", "start-dev", ...Object.entries(flags).map(([k, v]) => `--${k}=${v}`)], {
    // The database's path goes into a URI, where a "?" or "#" in a folder's name would cut it short.
    cwd: databaseOf(place),
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  const ended = endOf(child);
  tieToThisProcess(child);

  const server: LocalServer = {
    address: `${loopback}:${port}`,
    ui: `http://${loopback}:${uiPort}`,
    pid: child.pid!,
    ended,
    restart: () => startLocalServer(place, ports),
    hasDatabase: () => hasDatabase(place),
    async stop() {
      // SQLite's journal makes this safe, and an orderly shutdown takes seconds.
      child.kill("SIGKILL");
      await ended;
    },
  };

  let end: string | undefined;
  void ended.then((how) => {
    end = how;
  });
  const deadline = performance.now() + startLimitMs;
  while (!((await isListening(port)) && (await keepHistories(server.address, namespace)))) {
    if (end !== undefined || performance.now() > deadline) {
      const reason = end ?? "no answer";
      await server.stop();
      throw new UserError(`The Temporal server (${program}) did not start: ${reason}. See ${logPath}`);
    }
    await sleep(25);
  }
  return server;
}

function isListening(port: number): Promise<boolean> {
  const socket = connect(port, loopback);
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** By default a finished workflow is forgotten after a day. This call also shows that the server is ready. */
function keepHistories(address: string, namespace: string): Promise<boolean> {
  return withClient({ address, namespace }, async ({ workflowService }) => {
    const { msToTs } = await import("@temporalio/common");
    const workflowExecutionRetentionTtl = msToTs(retention);
    await workflowService.updateNamespace({ namespace, config: { workflowExecutionRetentionTtl } });
    return true;
  }).catch(() => false);
}
