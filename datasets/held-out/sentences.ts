// Aligned rows are cut at other places than held-out rows, and a short piece would pass for a chance likeness.
import { documentRule } from "../../text/sentences/document-rule.ts";
import { sentencesOf } from "../../text/sentences/split.ts";
import type { Texts } from "../corpus.ts";
import { rawRow } from "../corpus.ts";

/** The rows, each of their sentences, and each two sentences in a row, which may come from neighbouring rows. */
export function withTheirSentences(rows: readonly Texts[]): Texts[] {
  const pieces = (["originalSource", "originalTarget"] as const).flatMap((side) => {
    const texts = rows.map((row) => row[side].replace(/\s+/g, " "));
    // With a language named, a number before a stop may end a sentence.
    const rule = documentRule(texts.join(" "), "und");
    const sentences = texts.flatMap((text) => sentencesOf(text, rule));
    return sentences.flatMap((sentence, index) => [sentence, `${sentence} ${sentences[index + 1] ?? ""}`]);
  });
  return [...rows, ...pieces.map((piece) => rawRow(piece, "", ""))];
}
