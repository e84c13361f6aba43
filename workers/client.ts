import type { Client } from "@temporalio/client";
import { UserError } from "../plan/errors.ts";
import type { Store } from "../store/store.ts";

export interface Cluster {
  address: string;
  namespace: string;
}

const callLimitMs = 15_000;

export function workflowIdOf(store: Store, run: string): string {
  return `${run}@${store.id}`;
}

/** Every call has a deadline, because closing a connection while one is still retrying ends the process. */
export async function withClient<Result>(
  { address, namespace }: Cluster,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const { Client, Connection } = await import("@temporalio/client");
  const connection = await Connection.connect({ address, connectTimeout: 5000 }).catch(() => {
    throw unreachable(address);
  });
  try {
    return await connection.withDeadline(Date.now() + callLimitMs, () => use(new Client({ connection, namespace })));
  } finally {
    await connection.close();
  }
}

export function unreachable(address: string): UserError {
  return new UserError(
    `No Temporal server answers at ${address}. Try again, or check any "address" in temporal.config.ts.`,
  );
}
