import { UserError } from "../plan/errors.ts";

/** Turns Ctrl-C into an error, so that a command removes what it has half written. */
export function interruption(message: string): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => controller.abort(new UserError(message)));
  return controller.signal;
}
