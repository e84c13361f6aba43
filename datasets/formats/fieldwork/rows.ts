// Turns chosen tiers into rows. Every annotation with text ends up in exactly one.
import { type Row, rawRow } from "../../corpus.ts";
import { groupBy } from "../../group-by.ts";
import { joinWords } from "./join-words.ts";
import { closestInTime, pairByTime, type Unit } from "./pair-by-time.ts";
import { isWordLevel } from "./roles.ts";
import { type Annotation, commonAncestor, lineage, type Tier } from "./tiers.ts";

/** A source tier and its translation. One of them may be missing. */
export interface TierPair {
  source?: Tier;
  target?: Tier;
}

const withText = (tier: Tier | undefined) => tier?.annotations.filter(({ text }) => text !== "") ?? [];

/** Groups a tier's annotations by their ancestor on another tier. One that has none stands alone. */
function groupUnder(ancestor: Tier, tier: Tier | undefined): Map<Annotation, Annotation[]> {
  const distance = tier ? lineage(tier).indexOf(ancestor) : 0;
  return groupBy(withText(tier), (annotation) => lineage(annotation)[distance] ?? annotation);
}

/** Whether the tier divides its ancestor's annotations at times of its own. */
function isTimedWithin(tier: Tier, ancestor: Tier): boolean {
  const below = lineage(tier).slice(0, lineage(tier).indexOf(ancestor));
  return below.some(({ timed }) => timed);
}

interface PlacedUnit extends Unit {
  /** The annotation that holds both sides. */
  holder?: Annotation;
}

function unitsUnder(ancestor: Tier, { source, target }: TierPair): PlacedUnit[] {
  const [sources, targets] = [groupUnder(ancestor, source), groupUnder(ancestor, target)];
  const byTime = [source, target].every((tier) => tier && isTimedWithin(tier, ancestor));
  return [...new Set([...ancestor.annotations, ...sources.keys(), ...targets.keys()])].flatMap((holder) => {
    const unit = { holder, sources: sources.get(holder) ?? [], targets: targets.get(holder) ?? [] };
    if (unit.sources.length + unit.targets.length === 0) return [];
    return byTime ? pairByTime(unit.sources, unit.targets) : [unit];
  });
}

function toRow(file: string, { holder, sources, targets }: PlacedUnit): Row {
  const members = sources.length > 0 ? sources : targets;
  const first = members.length > 1 && holder ? holder : members[0]!;
  const spans = (holder?.span ? [holder] : members).flatMap(({ span }) => span ?? []);
  const [source, target] = [sources, targets].map((side) => joinWords(side.map(({ text }) => text)));
  return {
    ...rawRow(source!, target!, `${file}${first.place}`),
    document: first.document ? `${file}#${first.document}` : file,
    speaker: members[0]!.speaker,
    start: spans[0]?.start,
    end: spans.at(-1)?.end,
  };
}

/** The tier whose annotations are whole utterances: the one that a word tier divides, or else the tier itself. */
export const sentencesOf = (tier: Tier) => lineage(tier).find((ancestor) => !isWordLevel(ancestor))!;

export const utterancesOf = (source: Tier): Annotation[] =>
  unitsUnder(sentencesOf(source), { source }).map(({ holder, sources }) => ({
    ...holder!,
    text: joinWords(sources.map(({ text }) => text)),
    words: sources,
  }));

export function unitsOf(pairs: readonly TierPair[]): PlacedUnit[] {
  const ancestorOf = ({ source, target }: TierPair) =>
    source && target ? commonAncestor(source, target) : sentencesOf((source ?? target)!);
  const units: PlacedUnit[] = pairs.flatMap((pair) => (ancestorOf(pair) ? unitsUnder(ancestorOf(pair)!, pair) : []));
  const independent = pairs.filter((pair) => !ancestorOf(pair));
  for (const [target, sharing] of groupBy(independent, (pair) => pair.target!)) {
    // Speakers may share one translation tier, and talk at once. Each translation goes to one of them.
    const speeches = sharing.map(({ source }) => utterancesOf(source!));
    const everyone = speeches.flat();
    const speechOf = new Map(speeches.flatMap((speech) => speech.map((utterance) => [utterance, speech] as const)));
    const translations = groupBy(
      utterancesOf(target),
      (one) => speechOf.get(closestInTime(one, everyone)!) ?? speeches[0],
    );
    for (const speech of speeches) units.push(...pairByTime(speech, translations.get(speech) ?? []));
  }
  return units;
}

/** The rows, each with the annotations that it is made of. */
export function placedRows(file: string, pairs: readonly TierPair[]): { row: Row; unit: Unit }[] {
  const rows = unitsOf(pairs).map((unit) => ({ row: toRow(file, unit), unit }));
  const isRecording = pairs.every(({ source, target }) => lineage((source ?? target)!).at(-1)!.timed);
  return isRecording ? rows.sort((a, b) => (a.row.start ?? 0) - (b.row.start ?? 0)) : rows;
}

export const oriented = (row: Row, reversed: boolean): Row =>
  reversed ? { ...row, ...rawRow(row.target, row.source, row.origin) } : row;
