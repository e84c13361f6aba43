// Marian cuts text with source.spm and target.spm, and then looks each piece up in a table of ids, vocab.json.
import { formatPercent } from "../../datasets/counts.ts";
import { UserError } from "../../plan/errors.ts";
import { parsePublishedModel } from "../../text/subwords/model-file.ts";
import { FIRST_BYTE_ID, RESERVED_PIECES, START_ID } from "../../text/subwords/pieces.ts";
import { Tokenizer } from "../../text/subwords/tokenizer.ts";
import type { Unigram } from "../../text/subwords/unigram.ts";
import type { Vocabulary } from "../../text/subwords/vocabulary.ts";
import { explainDamage } from "../description-file.ts";
import { type MarianSettings, type ReadText, readJson } from "./marian-files.ts";

/** For each of our ids, Marian's. A byte that it has no piece for has none. */
export type Rows = (number | undefined)[];

const isLanguageTag = (piece: string) => /^>>\S+<<$/.test(piece);

export function readMarianVocabulary(
  { config, tokenizer: settings }: MarianSettings,
  readText: ReadText,
  readBytes: (name: string) => Uint8Array,
): { vocabulary: Vocabulary; rows: Record<"source" | "target", Rows> } {
  const added = [
    ...Object.entries(readJson(readText, "added_tokens.json")),
    ...Object.entries(settings.added_tokens_decoder).map(([id, { content }]) => [content, Number(id)] as const),
  ];

  function readSide(side: "source" | "target") {
    const isOwn = side === "target" && settings.separate_vocabs;
    const name = isOwn ? "target_vocab.json" : "vocab.json";
    const listed = Object.entries(readJson(readText, name));
    const ids = new Map([...(isOwn ? [] : added), ...listed]) as Map<string, number>;
    if (!ids.has("</s>") || !ids.has("<unk>") || ![...ids.values()].every((id) => Number.isInteger(id) && id >= 0)) {
      throw new UserError(`its ${name} is not a table of ids with "</s>" and "<unk>" in it.`);
    }
    // The decoder starts from the padding mark, which is never written. So it takes the place of our start mark.
    const start = side === "target" ? config.decoder_start_token_id : (ids.get("<pad>") ?? ids.get("<unk>"));
    const reserved = new Set([...RESERVED_PIECES.filter((_, id) => id !== START_ID), "<pad>"]);
    const learnt = [...ids.keys()].filter((piece) => !reserved.has(piece)).sort((a, b) => ids.get(a)! - ids.get(b)!);
    const isAdded = new Set(added.map(([piece]) => piece));
    const tags = side === "source" ? learnt.filter((piece) => isLanguageTag(piece) || isAdded.has(piece)) : [];
    const unigram = explainDamage(`${side}.spm`, () => parsePublishedModel(readBytes(`${side}.spm`)));
    if (side === "source") checkHasIds(unigram, ids);
    const rows = [...RESERVED_PIECES, ...learnt].map((piece, id) => (id === START_ID ? start : ids.get(piece)));
    if (unigram.spellsInBytes && rows[FIRST_BYTE_ID] === undefined) unigram.spellsInBytes = false;
    return { tokenizer: explainDamage(name, () => new Tokenizer(learnt, tags, { unigram })), rows };
  }

  const [source, target] = [readSide("source"), readSide("target")];
  const shared = config.share_encoder_decoder_embeddings && !settings.separate_vocabs;
  return {
    vocabulary: { source: source.tokenizer, target: target.tokenizer, shared },
    rows: { source: shared ? target.rows : source.rows, target: target.rows },
  };
}

/** A sound model lacks ids only for rare pieces. */
const MOST_UNKNOWN = 1 / 3;

/** Some models that had a vocabulary for each side were published with the target's alone, and write nonsense. */
function checkHasIds({ scores }: Unigram, ids: ReadonlyMap<string, number>): void {
  let unknown = 0;
  // A piece that its makers added by hand scores 0, which is no probability.
  for (const [piece, score] of scores) if (score < 0 && !ids.has(piece)) unknown += Math.exp(score);
  if (unknown <= MOST_UNKNOWN) return;
  throw new UserError(
    `its vocab.json has no ids for ${formatPercent(unknown)} of the text that source.spm was learnt from, so its ` +
      "translations would be nonsense. It was converted wrongly: choose another model or revision.",
  );
}

export const languageTagsOf = ({ source }: Vocabulary) => source.tags.filter(isLanguageTag);
