/** A fault that trying again cannot mend. It is shown as its message alone, so it names the cause and the remedy. */
export class UserError extends Error {
  override name = "UserError";
}

/** Compares by name, because an experiment file may have loaded its own copy of this class. */
export function isUserError(error: unknown): error is UserError {
  return error instanceof Error && error.name === "UserError";
}
