// From the text of document pairs to linked sentences, for the step and the command alike.
import { UserError } from "../../plan/errors.ts";
import type { AlignOptions } from "../../plan/steps/documents.ts";
import { type PlacedSentence, sentencesByLine, splitDocument } from "../../text/sentences/document.ts";
import { documentRule } from "../../text/sentences/document-rule.ts";
import { joinSentences } from "../../text/sentences/paragraphs.ts";
import { plainRule } from "../../text/sentences/split.ts";
import { type AlignedDocument, type AlignerOptions, alignSentences } from "../sentence-alignment/aligner.ts";
import { isPair, type Link } from "../sentence-alignment/side.ts";
import { warpSentences } from "../sentence-alignment/warp.ts";
import type { TextPair } from "../sentence-alignment/word-pairs.ts";

export type Settings = Pick<AlignOptions, "method" | "presplit"> & Partial<Pick<AlignOptions, "source" | "target">>;

export interface LinkedDocument extends AlignedDocument {
  source: PlacedSentence[];
  target: PlacedSentence[];
}

const mostSentences = 2_000_000;

function split(text: string, language: string | undefined, { method, presplit }: Settings): PlacedSentence[] {
  if (presplit) return sentencesByLine(text);
  return splitDocument(text, method === "dtw" ? plainRule : documentRule(text, language));
}

function noLinks({ source, target }: LinkedDocument): Link[] {
  const end = source.length;
  return [
    ...source.map((_, at) => ({ sourceStart: at, sourceEnd: at + 1, targetStart: 0, targetEnd: 0, confidence: 0 })),
    ...target.map((_, at) => ({ sourceStart: end, sourceEnd: end, targetStart: at, targetEnd: at + 1, confidence: 0 })),
  ];
}

export async function alignDocuments(
  pairs: readonly TextPair[],
  settings: Settings,
  options?: AlignerOptions,
): Promise<LinkedDocument[]> {
  const documents = pairs.map((pair): LinkedDocument => {
    const [source, target] = [
      split(pair.source, settings.source, settings),
      split(pair.target, settings.target, settings),
    ];
    return { source, target, isUnrelated: source.length === 0 || target.length === 0, links: [] };
  });
  if (documents.reduce((sum, { source, target }) => sum + source.length + target.length, 0) > mostSentences) {
    throw new UserError(`the documents have more than ${mostSentences / 1e6} million sentences. Align them in parts.`);
  }
  const full = documents.filter(({ isUnrelated }) => !isUnrelated);
  if (settings.method === "dtw") {
    for (const document of full) document.links = warpSentences(document.source, document.target);
  } else if (full.length > 0) {
    for (const [index, aligned] of (await alignSentences(full, options)).entries())
      Object.assign(full[index]!, aligned);
  }
  return documents.map((document) => (document.isUnrelated ? { ...document, links: noLinks(document) } : document));
}

export function sentencesIn({ source, target }: LinkedDocument, link: Link) {
  return {
    source: source.slice(link.sourceStart, link.sourceEnd),
    target: target.slice(link.targetStart, link.targetEnd),
  };
}

export const textOf = (sentences: readonly PlacedSentence[]) => joinSentences(sentences.map(({ text }) => text));

/** Why a link is no row of the corpus, if it is not. */
export function reasonToDrop(document: LinkedDocument, link: Link, method: Settings["method"], minConfidence: number) {
  if (document.isUnrelated) return "unrelated-documents";
  if (!isPair(link)) return "unlinked";
  if (method === "dtw") return link.confidence === 1 ? undefined : "not-one-to-one";
  return link.confidence < minConfidence ? "low-confidence" : undefined;
}
