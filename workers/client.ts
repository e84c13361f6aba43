import { readFileSync } from "node:fs";
import type { Client } from "@temporalio/client";
import { UserError } from "../plan/errors.ts";
import type { Store } from "../store/store.ts";
import type { ClusterName } from "../store/workers.ts";
import type { Settings, TlsFiles } from "./config.ts";

/** It holds a secret, so it is never written anywhere. A `ClusterName` may be. */
export interface Cluster extends Pick<Settings, "tls" | "apiKey"> {
  address: string;
  namespace: string;
}

export const taskQueueOf = (store: Store, settings: Settings) => settings.taskQueue ?? `kunar-${store.id}`;

/** The outside server that the settings name, if any. */
export function clusterNameOf(store: Store, settings: Settings): ClusterName | undefined {
  const { address, namespace } = settings;
  return address === undefined ? undefined : { address, namespace, taskQueue: taskQueueOf(store, settings) };
}

/** Credentials go only to the address that they were configured for. */
export function withCredentials({ address, namespace }: Cluster, settings?: Settings): Cluster {
  return address === settings?.address
    ? { address, namespace, tls: settings.tls, apiKey: settings.apiKey }
    : { address, namespace };
}

function readPem(files: TlsFiles, name: "ca" | "cert" | "key"): Buffer {
  try {
    return readFileSync(files[name]!);
  } catch (error) {
    // Not quoted, in case it is the key itself.
    const { code } = error as NodeJS.ErrnoException;
    throw new UserError(`The setting tls.${name} must be the path of a PEM file, but it cannot be read (${code}).`);
  }
}

export function connectionOptions({ address, tls, apiKey }: Cluster) {
  if (!tls) return { address, apiKey, tls: apiKey !== undefined };
  const serverRootCACertificate = tls.ca ? readPem(tls, "ca") : undefined;
  const clientCertPair = tls.cert ? { crt: readPem(tls, "cert"), key: readPem(tls, "key") } : undefined;
  return { address, apiKey, tls: { serverRootCACertificate, clientCertPair, serverNameOverride: tls.serverName } };
}

const callLimitMs = 15_000;

export function workflowIdOf(store: Store, run: string): string {
  return `${run}@${store.id}`;
}

/** Every call has a deadline, because closing a connection while one is still retrying ends the process. */
export async function withClient<Result>(cluster: Cluster, use: (client: Client) => Promise<Result>): Promise<Result> {
  const { Client, Connection } = await import("@temporalio/client");
  const { namespace } = cluster;
  const connection = await Connection.connect({ ...connectionOptions(cluster), connectTimeout: 5000 }).catch(() => {
    throw unreachable(cluster.address);
  });
  try {
    return await connection.withDeadline(Date.now() + callLimitMs, () => use(new Client({ connection, namespace })));
  } finally {
    await connection.close();
  }
}

export function unreachable(address: string): UserError {
  return new UserError(
    `No Temporal server answers at ${address}. Try again, or check any "address", "tls" and "apiKey" in temporal.config.ts.`,
  );
}
