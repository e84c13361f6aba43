// ELAN annotation files (EAF 2 and 3).
import { UserError } from "../../../plan/errors.ts";
import { groupBy } from "../../group-by.ts";
import type { Input } from "../format.ts";
import { faultAt } from "../text.ts";
import { childrenNamed, readXml, textOf, type XmlElement } from "../xml.ts";
import { isDraftTier } from "./elan-marks.ts";
import { closestInTime } from "./pair-by-time.ts";
import { markSpeakers } from "./speakers.ts";
import { type Annotation, type Tier, tidy } from "./tiers.ts";

interface ElanAnnotation extends Annotation {
  element: XmlElement;
  id?: string;
  /** Time slots, or else the annotation that it refers to. */
  from?: string;
  to?: string;
  reference?: string;
  previous?: string;
}

interface ElanTier extends Tier {
  parent?: ElanTier;
  isDraft: boolean;
  annotations: ElanAnnotation[];
}

/** Milliseconds by slot. An unaligned slot has none. */
type Times = Map<string | undefined, number | undefined>;

const byAttribute = (elements: XmlElement[], name: string) =>
  new Map(elements.map((element) => [element.attributes[name], element]));

function annotationsIn(tier: XmlElement): ElanAnnotation[] {
  return childrenNamed(tier, "ANNOTATION")
    .flatMap((wrapper) => childrenNamed(wrapper, "ALIGNABLE_ANNOTATION", "REF_ANNOTATION"))
    .map((element) => {
      const { ANNOTATION_ID: id, TIME_SLOT_REF1: from, TIME_SLOT_REF2: to } = element.attributes;
      const { ANNOTATION_REF: reference, PREVIOUS_ANNOTATION: previous } = element.attributes;
      const text = tidy(textOf(childrenNamed(element, "ANNOTATION_VALUE")[0]));
      return { text, place: `#${id}`, element, id, from, to, reference, previous };
    });
}

/** Runs of annotations that follow one another: by PREVIOUS_ANNOTATION, or across an unaligned slot. */
function chainsOf(annotations: ElanAnnotation[], times: Times): ElanAnnotation[][] {
  const linkBack = ({ from, previous }: ElanAnnotation) =>
    times.get(from) === undefined ? (previous ?? from) : undefined;
  const linkOn = ({ id, to }: ElanAnnotation) => to ?? id;
  const successors = new Map(annotations.map((annotation) => [linkBack(annotation), annotation]));
  const linked = new Set(annotations.map(linkOn));
  const remaining = new Set(annotations);
  const heads = annotations.filter((annotation) => !linked.has(linkBack(annotation)));
  // Whatever a damaged file leaves outside every chain starts its own.
  return [...heads, ...annotations].flatMap((head) => {
    const chain: ElanAnnotation[] = [];
    for (
      let next: ElanAnnotation | undefined = head;
      next && remaining.delete(next);
      next = successors.get(linkOn(next))
    ) {
      chain.push(next);
    }
    return chain.length > 0 ? [chain] : [];
  });
}

/** Spreads unaligned slots evenly over their chain, as ELAN shows them. */
function timeChain(chain: ElanAnnotation[], times: Times, estimates: Times): void {
  const timeOf = (slot?: string) => times.get(slot) ?? estimates.get(slot);
  const [start, end] = [timeOf(chain[0]!.from), timeOf(chain.at(-1)!.to)];
  if (start === undefined || end === undefined) return;
  const boundary = (index: number) => Math.round(start + ((end - start) * index) / chain.length);
  chain.forEach((annotation, index) => {
    const slotTime = (slot: string | undefined, position: number) => timeOf(slot) ?? boundary(position);
    annotation.span = { start: slotTime(annotation.from, index), end: slotTime(annotation.to, index + 1) };
    estimates.set(annotation.from, annotation.span.start).set(annotation.to, annotation.span.end);
  });
}

/** Links each annotation to its parent, gives it a time, and puts the tier in reading order. */
function placeAnnotations(input: Input, tier: ElanTier, times: Times, estimates: Times): void {
  const parents = tier.parent?.annotations ?? [];
  const parentById = new Map(parents.map((parent) => [parent.id, parent]));
  const parentByStart = new Map(parents.map((parent) => [parent.from, parent]));
  const chains = chainsOf(tier.annotations, times);
  let latest: Annotation | undefined;
  for (const chain of chains) {
    timeChain(chain, times, estimates);
    for (const annotation of chain) {
      const { reference, from, span, element } = annotation;
      if (reference === undefined) {
        const holdsIt = span && latest?.span && latest.span.start <= span.start && span.end <= latest.span.end;
        const inChain = annotation !== chain[0] && !span;
        latest = parentByStart.get(from) ?? (holdsIt || inChain ? latest : closestInTime(annotation, parents));
        annotation.parent = latest;
      } else {
        annotation.parent = parentById.get(reference);
        if (!annotation.parent) {
          const problem = `annotation ${annotation.id} refers to ${reference}, which the parent of tier "${tier.name}" lacks.`;
          throw faultAt(input, element.line, `${problem} Open the file in ELAN and save it again.`);
        }
      }
      annotation.span ??= annotation.parent?.span;
    }
  }
  const position = new Map<Annotation | undefined, number>(parents.map((parent, index) => [parent, index]));
  const placeOf = ({ parent }: Annotation) => position.get(parent) ?? parents.length;
  const startOf = ({ span }: Annotation) => span?.start ?? Number.MAX_SAFE_INTEGER;
  tier.annotations = chains.flat().sort((a, b) => placeOf(a) - placeOf(b) || startOf(a) - startOf(b));
}

function timesIn(input: Input, document: XmlElement): Times {
  const slots = childrenNamed(document, "TIME_ORDER").flatMap((order) => childrenNamed(order, "TIME_SLOT"));
  return new Map(
    slots.map(({ attributes: { TIME_SLOT_ID: id, TIME_VALUE: value }, line }) => {
      if (value && !Number.isFinite(Number(value)))
        throw faultAt(input, line, `"${value}" is not a time in milliseconds.`);
      return [id, value ? Math.round(Number(value)) : undefined];
    }),
  );
}

/** Parents come before their children. */
function tiersIn(input: Input, document: XmlElement): ElanTier[] {
  const types = byAttribute(childrenNamed(document, "LINGUISTIC_TYPE"), "LINGUISTIC_TYPE_ID");
  const elements = childrenNamed(document, "TIER");
  const children = groupBy(elements, ({ attributes }) => attributes.PARENT_REF || undefined);
  const tiers: ElanTier[] = [];
  const addChildren = (parent?: ElanTier) => {
    const own = children.get(parent?.name) ?? [];
    children.delete(parent?.name);
    for (const element of own) {
      const { TIER_ID: name = "", LINGUISTIC_TYPE_REF: type, LANG_REF: language, PARTICIPANT } = element.attributes;
      const annotations = annotationsIn(element);
      const constraint = types.get(type)?.attributes.CONSTRAINTS;
      const timed = !parent || annotations.some(({ from }) => from !== undefined);
      const subdivides = !!parent && constraint !== "Symbolic_Association";
      const speaker = PARTICIPANT?.trim() || undefined;
      tiers.push({
        name,
        job: name,
        type,
        language: language || undefined,
        speaker,
        parent,
        subdivides,
        timed,
        isDraft: isDraftTier(element),
        annotations,
      });
      addChildren(tiers.at(-1));
    }
  };
  addChildren();
  const [stray] = [...children.values()].flat();
  if (!stray) return tiers;
  const { TIER_ID, PARENT_REF } = stray.attributes;
  throw faultAt(input, stray.line, `tier "${TIER_ID}" depends on "${PARENT_REF}", which is missing or depends on it.`);
}

export interface ElanFile {
  document: XmlElement;
  /** Those that people wrote. */
  tiers: Tier[];
  /** Machine drafts and their confidences, which have no part in any choice of tiers. */
  drafts: Tier[];
}

export async function readElan(input: Input): Promise<ElanFile> {
  const document = await readXml(input);
  if (document.name !== "ANNOTATION_DOCUMENT") {
    throw new UserError(`${input.name} is not an ELAN file: its root element is <${document.name}>.`);
  }
  const [all, times, estimates] = [tiersIn(input, document), timesIn(input, document), new Map()];
  const tiers = all.filter(({ isDraft }) => !isDraft);
  markSpeakers(tiers);
  for (const tier of all) {
    placeAnnotations(input, tier, times, estimates);
    for (const annotation of tier.annotations) annotation.speaker = tier.speaker;
  }
  return { document, tiers, drafts: all.filter(({ isDraft }) => isDraft) };
}
