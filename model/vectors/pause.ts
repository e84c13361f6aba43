import { setImmediate } from "node:timers/promises";

/** Long loops await it now and then. It throws if they should stop. */
export type Pause = () => Promise<void>;

export function pauseFor(signal?: AbortSignal): Pause {
  return async () => {
    await setImmediate();
    signal?.throwIfAborted();
  };
}
