// Which failures of a request pass, and how long to wait for them to.
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../plan/errors.ts";

/** A failure that may not come again. */
export class PassingFailure extends Error {
  /** The wait that the server asked for. */
  readonly waitMs: number;

  constructor(message: string, waitMs = 0) {
    super(message);
    this.waitMs = waitMs;
  }
}

/** An answer that asking again would not change. */
export class Refusal extends UserError {}

/** One that holds no secret. */
export const isPlainAddress = (address: string) => /^https?:\/\/[^@?#\s]+$/.test(address) && URL.canParse(address);

export interface Patience {
  /** Attempts in a row that gain nothing. */
  attempts: number;
  /** Doubles with each of them. */
  firstWaitMs: number;
  /** A server that asks for more is given up on. */
  longestWaitMs: number;
}

/** `fetch` hides the reason, such as a refused connection, in its error's cause. */
export function connectionFailure(error: unknown): never {
  const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  throw new PassingFailure(cause?.message || cause?.code || message);
}

export const isPassingStatus = (status: number) => status === 408 || status === 429 || status >= 500;

export async function refusalOf(response: Response): Promise<Error> {
  await response.body?.cancel().catch(() => {});
  const { status, statusText, headers } = response;
  const message = `the server answered ${status} ${statusText}`.trim();
  if (!isPassingStatus(status)) return new Refusal(message);
  const retryAfter = headers.get("retry-after") ?? "";
  const waitMs = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return new PassingFailure(message, waitMs || 0);
}

interface Retrying {
  patience: Patience;
  signal?: AbortSignal;
  /** How far the work has come. A new best restarts the count of attempts. */
  progress?(): number;
  onRetry?(message: string): void;
}

export async function withRetries<Result>(
  { patience, signal, progress = () => 0, onRetry }: Retrying,
  attempt: () => Promise<Result>,
): Promise<Result> {
  let best = progress();
  for (let failures = 1; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof PassingFailure)) throw error;
      if (progress() > best) [best, failures] = [progress(), 0];
      if (error.waitMs > patience.longestWaitMs) {
        throw new UserError(`${error.message}, and asks for a wait of ${Math.ceil(error.waitMs / 1000)} s`);
      }
      if (failures >= patience.attempts) throw new UserError(`${error.message} (${failures} attempts)`);
      onRetry?.(error.message);
      await sleep(Math.max(error.waitMs, patience.firstWaitMs * 2 ** (failures - 1)), undefined, { signal });
    }
  }
}

const atTerminal: Patience = { attempts: 4, firstWaitMs: 250, longestWaitMs: 60_000 };
const answerTimeoutMs = 20_000;

/** A short text that someone is waiting for at a terminal. */
export function askFor(url: URL | string, headers?: Record<string, string>): Promise<string> {
  return withRetries({ patience: atTerminal }, async () => {
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(answerTimeoutMs) }).catch(
      connectionFailure,
    );
    if (!response.ok) throw await refusalOf(response);
    return response.text().catch(connectionFailure);
  });
}
