// What ELAN, FLEx and Toolbox files have in common: tiers of annotations that depend on one another.

export interface Span {
  /** In milliseconds. */
  start: number;
  end: number;
}

export interface Annotation {
  text: string;
  /** Its id, or its line. */
  place: string;
  parent?: Annotation;
  /** These three are the parent's where the annotation has none of its own. */
  span?: Span;
  speaker?: string;
  document?: string;
  /** The annotations that its text was joined from. */
  words?: Annotation[];
}

export interface Tier {
  name: string;
  /** The name without the speaker's mark: the same for the tiers that do one job for different speakers. */
  job: string;
  type?: string;
  /** The language that the file declares for it. */
  language?: string;
  speaker?: string;
  parent?: Tier;
  /** Whether several of its annotations may share one parent. */
  subdivides?: boolean;
  /** Whether its annotations have times of their own. */
  timed?: boolean;
  /** Given where the format defines it, and otherwise told from names. */
  role?: Role;
  /** In reading order. */
  annotations: Annotation[];
}

/** `words` is a transcription cut into words. `other` is never a side of a corpus: titles, ids, glosses, notes. */
export type Role = "transcription" | "words" | "phonetic" | "translation" | "unknown" | "other";

/** A tier or an annotation, then its parent, and so on. */
export function lineage<Node extends { parent?: Node }>(node: Node): Node[] {
  return node.parent ? [node, ...lineage(node.parent)] : [node];
}

export const commonAncestor = (a: Tier, b: Tier) => lineage(a).find((tier) => lineage(b).includes(tier));

export const mayShareSpeaker = (a: Tier, b: Tier) => !a.speaker || !b.speaker || a.speaker === b.speaker;

/** Speakers may all hang under one title. Under one speaker's tier, though, another participant is the translator. */
export function areRelated(a: Tier, b: Tier): boolean {
  const ancestor = commonAncestor(a, b);
  return ancestor !== undefined && (mayShareSpeaker(a, b) || !!ancestor.speaker);
}

/** Whether two tiers are about the same speech. */
export const belongTogether = (a: Tier, b: Tier) => areRelated(a, b) || (!!a.speaker && a.speaker === b.speaker);

export const textsOf = (tier: Pick<Tier, "annotations">) => tier.annotations.map(({ text }) => text).filter(Boolean);

export const hasText = (tier: Tier) => tier.annotations.some(({ text }) => text !== "");

/** Line breaks and the spaces that line up interlinear columns are layout, not text. */
export const tidy = (text: string) => text.replace(/[ \t\r\n]+/g, " ").trim();
