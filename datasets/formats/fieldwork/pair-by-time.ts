// Pairs annotations of independent tiers, whose boundaries were set by hand and so rarely agree exactly.
import { groupBy } from "../../group-by.ts";
import type { Annotation, Span } from "./tiers.ts";

export interface Unit {
  sources: Annotation[];
  targets: Annotation[];
}

const length = ({ start, end }: Span) => end - start;

const overlap = (a: Span, b: Span) => Math.min(a.end, b.end) - Math.max(a.start, b.start);

/** The annotation whose span is most like this one's, among those that share over half of the shorter of the two. */
export function closestInTime({ span }: Annotation, others: readonly Annotation[]): Annotation | undefined {
  let [closest, best] = [undefined as Annotation | undefined, 0];
  for (const other of span ? others : []) {
    if (!other.span) continue;
    const shared = overlap(span!, other.span);
    if (2 * shared <= Math.min(length(span!), length(other.span))) continue;
    const likeness = shared / (length(span!) + length(other.span) - shared);
    if (likeness > best) [closest, best] = [other, likeness];
  }
  return closest;
}

/** One translation of several utterances, or several of one, make a single unit. */
export function pairByTime(sources: readonly Annotation[], targets: readonly Annotation[]): Unit[] {
  const leaders = new Map<Annotation, Annotation>();
  const leaderOf = (annotation: Annotation): Annotation => {
    const next = leaders.get(annotation);
    return next ? leaderOf(next) : annotation;
  };
  const link = (annotation: Annotation, others: readonly Annotation[]) => {
    const partner = closestInTime(annotation, others);
    if (partner && leaderOf(annotation) !== leaderOf(partner)) leaders.set(leaderOf(annotation), leaderOf(partner));
  };
  for (const source of sources) link(source, targets);
  for (const target of targets) link(target, sources);

  const [sourceGroups, targetGroups] = [groupBy(sources, leaderOf), groupBy(targets, leaderOf)];
  return [...new Set([...sourceGroups.keys(), ...targetGroups.keys()])].map((leader) => ({
    sources: sourceGroups.get(leader) ?? [],
    targets: targetGroups.get(leader) ?? [],
  }));
}
