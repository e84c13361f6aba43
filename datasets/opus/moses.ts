import { UserError } from "../../plan/errors.ts";
import type { OpusArchive } from "../../plan/steps/opus.ts";
import type { Languages } from "../../plan/steps/sources.ts";
import type { Row } from "../corpus.ts";
import type { Input } from "../formats/format.ts";
import { readLineParallel } from "../formats/line-parallel.ts";
import { openInputs } from "../formats/registry.ts";

/** The rows of a Moses archive, whose members are CORPUS.A-B.A and CORPUS.A-B.B. */
export async function* readMoses(
  path: string,
  { corpus, version }: OpusArchive,
  { source, target }: Languages,
): AsyncGenerator<Row[]> {
  const members: Input[] = [];
  for await (const member of openInputs({ name: `${corpus}-${version}.zip`, path })) members.push(member);

  // OPUS sorts the two codes, so only a member's ending says which side it is.
  const sideIn = (language: string) => {
    const endings = [`.${source}-${target}.${language}`, `.${target}-${source}.${language}`];
    const found = members.filter(({ name }) => endings.some((ending) => name.endsWith(ending)));
    if (found.length === 1) return found[0]!;
    const names = members.map(({ name }) => name).join(", ");
    throw new UserError(`expected one file of ${language} text in the archive, which has: ${names}.`);
  };
  for await (const rows of readLineParallel(sideIn(source), sideIn(target))) {
    for (const row of rows) row.corpus = corpus;
    yield rows;
  }
}
