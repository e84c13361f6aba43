import { UserError } from "../plan/errors.ts";

/** A segment reduces to counts that add up over any set of segments, so resampling never looks at text again. */
export interface Metric {
  name: string;
  /** The settings that a score depends on, in sacreBLEU's notation. */
  settings: string;
  statistics(hypothesis: string, references: readonly string[]): number[];
  /** The lowest score is 0. */
  highest: number;
  score(summed: readonly number[]): number;
  /** How one segment's statistics are scored, where that differs. */
  bySentence?: Pick<Metric, "settings" | "score">;
}

/** The release whose scores these equal. */
const SACREBLEU_VERSION = "2.6.0";

export function signatureOf({ settings }: Pick<Metric, "settings">, references = 1): string {
  return `nrefs:${references}|${settings}|version:${SACREBLEU_VERSION}`;
}

export const bySentence = (metric: Metric) => metric.bySentence ?? metric;

/** `references[i]` holds the references of segment `i`. */
export function segmentStatistics(
  metric: Metric,
  hypotheses: readonly string[],
  references: readonly (readonly string[])[],
): number[][] {
  if (hypotheses.length !== references.length) {
    throw new UserError(`There are ${hypotheses.length} translations, but references for ${references.length}.`);
  }
  return references.map((own, segment) => {
    if (own.length === 0) throw new UserError(`Segment ${segment + 1} has no reference.`);
    return metric.statistics(hypotheses[segment]!, own);
  });
}

export function sumStatistics(segments: readonly (readonly number[])[]): number[] {
  const summed = (segments[0] ?? []).map(() => 0);
  for (const segment of segments) {
    for (let index = 0; index < summed.length; index++) summed[index]! += segment[index]!;
  }
  return summed;
}

export function corpusScore(
  metric: Metric,
  hypotheses: readonly string[],
  references: readonly (readonly string[])[],
): number {
  const segments = segmentStatistics(metric, hypotheses, references);
  return segments.length === 0 ? 0 : metric.score(sumStatistics(segments));
}
