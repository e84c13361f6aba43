// Reads an ELAN file and its drafted copies as one: each utterance once, with what a person changed in any of them.
import { basename } from "node:path";
import { type Row, rawRow } from "../../corpus.ts";
import { countOf } from "../../counts.ts";
import { groupBy } from "../../group-by.ts";
import { type Conflict, refuseConflicts } from "../conflicts.ts";
import type { Input, Note, ReaderOptions } from "../format.ts";
import { chooseTiers } from "./choose.ts";
import { describeTiers } from "./describe.ts";
import { readElan } from "./elan.ts";
import { draftPrint, type Snapshot, snapshotsIn, textPrint, timePrint } from "./elan-marks.ts";
import { closestInTime } from "./pair-by-time.ts";
import { oriented, placedRows } from "./rows.ts";
import { type Annotation, lineage } from "./tiers.ts";

/** A side of an utterance, as one file has it. */
interface Side {
  text: string;
  annotations: Annotation[];
  origin: string;
}

/** As an annotation, it has the place and the times of the whole. */
interface Utterance extends Annotation {
  row: Row;
  source: Side;
  target: Side;
}

async function readVersion(input: Input, options: ReaderOptions, note?: Note) {
  const { document, tiers, drafts } = await readElan(input);
  const snapshots = snapshotsIn(document);
  const { pairs, reversed } = chooseTiers(input.name, await describeTiers(tiers), options);
  const written = drafts.flatMap(({ annotations }) => annotations).filter(({ text }) => text);
  const edited = snapshots.length > 0 ? written.filter((one) => !snapshots.at(-1)!.prints.has(draftPrint(one))) : [];
  if (edited.length > 0) {
    note?.(
      `${input.name}: a machine draft tier was edited in ${countOf(edited.length, "place")}, first at ${edited[0]!.place}. ` +
        "Draft tiers are never read, so put finished translations on a translation tier",
    );
  }
  const utterances = placedRows(input.name, pairs).map(({ row: spoken, unit }): Utterance => {
    const row = oriented(spoken, reversed);
    const [sources, targets] = reversed ? [unit.targets, unit.sources] : [unit.sources, unit.targets];
    const side = (text: string, annotations: Annotation[]) => ({
      text,
      annotations: annotations.flatMap((one) => one.words ?? one),
      origin: row.origin,
    });
    const { speaker, start, end } = row;
    return {
      ...{ row, speaker, text: row.source, place: row.origin.slice(input.name.length) },
      span: start === undefined || end === undefined ? undefined : { start, end },
      source: side(row.source, sources),
      target: side(row.target, targets),
    };
  });
  return { snapshots, utterances };
}

const annotationsOf = ({ source, target }: Utterance) => [...source.annotations, ...target.annotations];

/** Pairs the utterances of two versions, by the surest evidence first. New ones may have the same id by chance. */
function match(ours: Utterance[], theirs: Utterance[], isOld: (utterance: Utterance) => boolean) {
  const partners = new Map<Utterance, Utterance>();
  const free = new Set(theirs);
  const pairUp = (find: (utterance: Utterance) => Utterance | undefined) => {
    for (const utterance of ours.filter((one) => !partners.has(one))) {
      const partner = find(utterance);
      if (partner && free.delete(partner)) partners.set(utterance, partner);
    }
  };
  const by = (keyOf: (utterance: Utterance) => unknown[], fits = (_a: Utterance, _b: Utterance) => true) => {
    const alike = groupBy([...free], (one) => JSON.stringify(keyOf(one)));
    pairUp((one) => alike.get(JSON.stringify(keyOf(one)))?.find((other) => free.has(other) && fits(one, other)));
  };
  by(({ speaker, span, text }) => [speaker, span, text]);
  by(({ place, text }) => [place, text]);
  by(({ speaker, span, place }) => [speaker, span ?? place]);
  by(
    ({ place }) => [place],
    (a, b) => isOld(a) || isOld(b),
  );
  const bySpeaker = groupBy([...free], ({ speaker }) => speaker);
  pairUp((one) => closestInTime(one, bySpeaker.get(one.speaker) ?? []) as Utterance | undefined);
  return { partners, onlyTheirs: [...free] };
}

/** A three-way merge. Without `prints` nothing is known to be old, so only what one file lacks is filled in. */
function merge(ours: Utterance[], theirs: Utterance[], names: string[], prints: Set<string>, trustsOurGaps: boolean) {
  const conflicts: Conflict[] = [];
  const isOldText = (annotation: Annotation) => prints.has(textPrint(annotation));
  const isEdited = ({ annotations }: Side) => !annotations.every(isOldText);
  const isOld = (utterance: Utterance) => annotationsOf(utterance).some(isOldText);
  const hasOldTimes = (utterance: Utterance) =>
    annotationsOf(utterance).some((one) => lineage(one).some((timed) => prints.has(timePrint(timed))));
  const differ = ({ span }: Utterance, ...versions: Conflict["versions"]) =>
    conflicts.push({ time: span?.start, versions });

  const textsIn = (utterances: Utterance[]) => new Set(utterances.flatMap(annotationsOf).map(textPrint));
  const [inOurs, inTheirs] = [textsIn(ours), textsIn(theirs)];
  const isWithin = ({ annotations }: Side, held: Set<string>) => annotations.every((one) => held.has(textPrint(one)));

  function newer(utterance: Utterance, our: Side, their: Side): Side {
    if (our.text.normalize() === their.text.normalize()) return our;
    if (isEdited(our) && isEdited(their)) differ(utterance, our, their);
    if (isEdited(our) || isEdited(their)) return isEdited(our) ? our : their;
    // Neither has anything new, so one had something deleted, or else a translation joins it to its neighbours.
    const isOursShorter = our.annotations.length < their.annotations.length;
    if (isOursShorter) return trustsOurGaps && !isWithin(their, inOurs) ? our : their;
    return isWithin(our, inTheirs) ? our : their;
  }

  function joined(our: Utterance, their: Utterance): Utterance {
    const [source, target] = [newer(our, our.source, their.source), newer(our, our.target, their.target)];
    const isMoved = our.row.start !== their.row.start || our.row.end !== their.row.end;
    const isFrom = (one: Utterance) => one.source.text === source.text && one.target.text === target.text;
    if (isMoved && !isFrom(our) && !isFrom(their)) {
      // The translation is of another stretch of speech than the one that it would stand beside.
      const whole = ({ source, target, row }: Utterance) => ({ ...row, text: `${source.text} = ${target.text}` });
      differ(our, whole(our), whole(their));
    }
    const isJoined = our.source.annotations.length > their.source.annotations.length && isFrom(our);
    const { span } = isMoved && hasOldTimes(our) && !isJoined ? their : our;
    return { ...our, source, target, span, text: source.text, row: { ...our.row, ...span } };
  }

  /** It is new, or else the other file had it deleted or joined to another. */
  function alone(utterance: Utterance, lacking: string, trustsGap: boolean): Utterance[] {
    if (!isOld(utterance)) return [utterance];
    if (!trustsGap) return isWithin(utterance.source, inOurs) && isWithin(utterance.target, inOurs) ? [] : [utterance];
    const edited = [utterance.source, utterance.target].find(isEdited);
    if (edited) differ(utterance, edited, { origin: lacking });
    return [];
  }

  const { partners, onlyTheirs } = match(ours, theirs, (one) => isOld(one) || hasOldTimes(one));
  const kept = ours.flatMap((our) =>
    partners.has(our) ? joined(our, partners.get(our)!) : alone(our, names[1]!, true),
  );
  const added = onlyTheirs.flatMap((their) => alone(their, names[0]!, trustsOurGaps));
  refuseConflicts(names, conflicts);
  return added.length === 0 ? kept : [...kept, ...added].sort((a, b) => (a.span?.start ?? 0) - (b.span?.start ?? 0));
}

/** The snapshot from when a copy and the files before it parted. */
function forkOf(copy: Snapshot[], head: Snapshot[], merged: Snapshot[]): Snapshot | undefined {
  const firstApart = (own: Snapshot[], others: Snapshot[]) =>
    own.find(({ date, digest }) => !others.some((other) => other.date === date && other.digest === digest));
  const [theirs, ours] = [firstApart(copy, merged), firstApart(head, copy)];
  return ours && (!theirs || ours.date < theirs.date) ? ours : (theirs ?? copy.at(-1));
}

const countTexts = (utterances: Utterance[]) => utterances.flatMap(annotationsOf).length;

/** Rows keep the first file's name, so that a copy changes nothing until a person changes something. */
export async function mergedRows(input: Input, copies: Input[], options: ReaderOptions, note?: Note): Promise<Row[]> {
  const head = await readVersion(input, options, note);
  let { utterances, snapshots } = head;
  for (const copy of copies) {
    const version = await readVersion(copy, options, note);
    const fork = forkOf(version.snapshots, head.snapshots, snapshots);
    // A file of another name may be an older backup, which never had what it lacks.
    const isTheOriginal = version.snapshots.some(({ name }) => name === basename(input.name));
    const trustsGaps = isTheOriginal || head.snapshots.length > 0;
    const before = utterances;
    utterances = merge(utterances, version.utterances, [input.name, copy.name], fork?.prints ?? new Set(), trustsGaps);
    if (countTexts(utterances) < Math.max(countTexts(before), countTexts(version.utterances))) {
      note?.(`what was deleted from either ${input.name} or its copy ${copy.name} is left out of both`);
    }
    snapshots = [...snapshots, ...version.snapshots];
  }
  return utterances.map(({ row, source, target }) => ({
    ...row,
    ...rawRow(source.text, target.text, row.origin),
    document: input.name,
  }));
}
