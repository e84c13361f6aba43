// What a person changed one way in a file and another way in its drafted copy.
import { UserError } from "../../plan/errors.ts";
import { countOf } from "../counts.ts";
import { quotedList } from "./tracks.ts";

export interface Conflict {
  /** In milliseconds. */
  time?: number;
  /** One without a text was deleted. */
  versions: { origin: string; text?: string }[];
}

/** As ELAN shows it: 00:01:05.250. */
export function clockTime(milliseconds: number): string {
  const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, "0");
  return hours + new Date(milliseconds % 3_600_000).toISOString().slice(13, 23);
}

export function refuseConflicts(files: readonly string[], conflicts: readonly Conflict[]): void {
  if (conflicts.length === 0) return;
  const lines = conflicts.slice(0, 10).map(({ time, versions }) => {
    const said = versions.map(({ origin, text }) => `${origin} ${text ? `has ${quotedList([text])}` : "lacks it"}`);
    return `\n  ${time === undefined ? "" : `${clockTime(time)}: `}${said.join(", but ")}`;
  });
  throw new UserError(
    `${files[0]} and its drafted copy ${files[1]} conflict in ${countOf(conflicts.length, "place")}. ` +
      `Make the two agree there, or move one of them away.${lines.join("")}`,
  );
}
