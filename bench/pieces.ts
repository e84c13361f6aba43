// Peers get Kunar's own pieces, as the words p0, p1 and so on, and so spend no time on subwords.
import { join } from "node:path";
import type { Tokenizer } from "../text/subwords/tokenizer.ts";
import { loadVocabulary } from "../text/subwords/vocabulary.ts";
import { writeLines } from "./sample-text.ts";

/** `steps` are those that `kunar run --json` prints. */
export function tokenizerOf(store: string, steps: { kind: string; key: string }[]): Tokenizer {
  const { key } = steps.find(({ kind }) => kind === "subwords")!;
  return loadVocabulary(join(store, "artifacts", key, "vocabulary")).source;
}

export const asWords = (ids: readonly number[]) => ids.map((id) => `p${id}`).join(" ");

export const fromWords = (line: string) => (line.match(/\d+/g) ?? []).map(Number);

/** Writes a peer's training files, without the pairs that Kunar's `maxLength` leaves out. */
export function writePieces(folder: string, tokenizer: Tokenizer, sides: string[][]): void {
  const encoded = sides.map((lines) => lines.map((line) => tokenizer.encode(line)));
  const fits = (_: unknown, row: number) => encoded.every((side) => side[row]!.length <= 192);
  for (const [index, side] of ["source", "target"].entries()) {
    writeLines(join(folder, `pieces.${side}`), encoded[index]!.filter(fits).map(asWords));
  }
  const pieces = Array.from({ length: tokenizer.size }, (_, id) => `p${id}\t1`);
  writeLines(join(folder, "pieces.vocabulary"), pieces);
}
