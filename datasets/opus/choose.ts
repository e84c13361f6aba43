import { UserError } from "../../plan/errors.ts";
import { suggest } from "../../plan/options.ts";
import type { OpusArchive, OpusRequest } from "../../plan/steps/opus.ts";
import type { Release } from "./catalogue.ts";

/** One archive for each chosen corpus, in order of name whatever order OPUS lists them in. */
export function chooseArchives(releases: readonly Release[], request: OpusRequest): OpusArchive[] {
  const { include, exclude = [] } = request;
  const versions = new Map(Object.entries(request.versions ?? {}));
  const pair = `${request.source} and ${request.target}`;
  const names = [...new Set(releases.map(({ corpus }) => corpus))].sort();
  if (names.length === 0) {
    throw new UserError(`OPUS has no corpus for ${pair}. Its codes are matched exactly, as in "hi", "pt_BR" or "tet".`);
  }
  const unknown = [...(include ?? []), ...exclude, ...versions.keys()].find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const hint = suggest(unknown, names);
    const choices = hint.endsWith("?") ? ` It has: ${names.join(", ")}.` : "";
    throw new UserError(`OPUS has no corpus "${unknown}" for ${pair}. ${hint}${choices}`);
  }

  const wanted = names.filter((name) => (include?.includes(name) ?? true) && !exclude.includes(name));
  const archives = wanted.flatMap((name) => {
    const own = releases.filter(({ corpus }) => corpus === name);
    const asked = versions.get(name);
    const release = own.findLast(({ version, latest }) => (asked === undefined ? latest : version === asked));
    if (release) {
      const { latest: _, ...archive } = release;
      return [archive];
    }
    // The corpus's latest version has dropped this pair.
    if (asked === undefined && !include) return [];
    const known = own.map(({ version }) => version).join(", ");
    throw new UserError(`${name} has no ${asked ?? "latest"} version for ${pair}. Set one in "versions": ${known}.`);
  });
  if (archives.length === 0) throw new UserError(`no corpus is left to use. OPUS has: ${names.join(", ")}.`);
  return archives;
}
