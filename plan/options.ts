import { z } from "zod";
import { UserError } from "./errors.ts";

export const nameSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u, "use up to 64 letters, digits, dots, hyphens and underscores");

export const countSchema = z.int().positive();

export const seedSchema = z.int().nonnegative().default(1).describe("Seed of every random choice in this step");

/** Checks what a user passed to a step. `where` names the step in the message. */
export function parseOptions<Schema extends z.ZodObject>(
  where: string,
  schema: Schema,
  given: unknown,
): z.output<Schema> {
  const result = schema.safeParse(given ?? {}, { reportInput: true });
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt name also makes the right one look missing, so it is the better message.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  if (issue.code === "unrecognized_keys" && issue.path.length === 0) {
    const unknown = issue.keys[0]!;
    throw new UserError(`${where}: unknown option "${unknown}". ${suggest(unknown, Object.keys(schema.shape))}`);
  }
  if (issue.path.length === 0) throw new UserError(`${where}: the options must be an object.`);
  const option = issue.path.join(".");
  if (issue.input === undefined) throw new UserError(`${where}: option "${option}" is required.`);
  const shown = typeof issue.input === "string" ? JSON.stringify(issue.input) : issue.input;
  const value = ["object", "function"].includes(typeof shown) ? "" : ` cannot be ${shown}`;
  throw new UserError(`${where}: option "${option}"${value}: ${issue.message}.`);
}

export function parseName(where: string, given: unknown): string {
  const result = nameSchema.safeParse(given);
  if (result.success) return result.data;
  const problem = typeof given === "string" ? `"${given}" is no name` : "the first argument must be a name";
  throw new UserError(`${where}: ${problem}: ${nameSchema.safeParse("").error?.issues[0]?.message}.`);
}

/** A sentence that offers the nearest known name, or lists them all. */
export function suggest(unknown: string, known: readonly string[]): string {
  if (known.length === 0) return "There are none.";
  const distance = (name: string) => editDistance(unknown.toLowerCase(), name.toLowerCase());
  const nearest = known.reduce((best, name) => (distance(name) < distance(best) ? name : best));
  return distance(nearest) <= 2 ? `Did you mean "${nearest}"?` : `Choose from: ${known.join(", ")}.`;
}

function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const substitution = previous[column - 1]! + (a[row - 1] === b[column - 1] ? 0 : 1);
      current.push(Math.min(substitution, previous[column]! + 1, current[column - 1]! + 1));
    }
    previous = current;
  }
  return previous[b.length]!;
}
