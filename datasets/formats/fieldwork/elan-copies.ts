// Finds which ELAN files are drafted copies of which, whatever they are called by now.
import { createHash } from "node:crypto";
import { basename, dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import type { FormattedInput, Input } from "../format.ts";
import { type ElanFile, readElan } from "./elan.ts";
import { mayBeMarked, printsOf, type Snapshot, sampleOfSpeech, snapshotsIn, speechPrint } from "./elan-marks.ts";

type Kinship = Pick<Snapshot, "speech"> & Partial<Snapshot>;

interface Member {
  input: Input;
  digest: string;
  /** What it was copied from; none for an original. */
  sources: Kinship[];
  speech?: Set<string>;
}

/** A program that drops header properties leaves only the tiers to go by. */
function sourcesOf({ document, drafts }: ElanFile): Kinship[] {
  const snapshots = snapshotsIn(document);
  if (snapshots.length > 0 || drafts.length === 0) return snapshots;
  const parents = drafts.flatMap(({ parent }) => (parent && !drafts.includes(parent) ? parent.annotations : []));
  return [{ speech: sampleOfSpeech(parents.filter(({ text }) => text)) }];
}

async function memberOf(input: Input): Promise<Member> {
  const bytes = await buffer(input.bytes());
  const sources = mayBeMarked(bytes) ? sourcesOf(await readElan(input)) : [];
  return { input, digest: createHash("sha256").update(bytes).digest("hex"), sources };
}

export const isElanCopy = async (input: Input) => (await memberOf(input)).sources.length > 0;

async function sharedSpeech(member: Member, { speech }: Kinship): Promise<number> {
  member.speech ??= new Set((await readElan(member.input)).tiers.flatMap((tier) => tier.annotations.map(speechPrint)));
  return speech.filter((print) => member.speech!.has(print)).length / speech.length;
}

/** For a file of the original's name and place. Another recording may share a time or a word, but hardly so many. */
async function descendsFrom(member: Member, source: Kinship): Promise<boolean> {
  const prints = printsOf((await readElan(member.input)).tiers);
  const kept = prints.filter((print) => source.prints?.has(print)).length;
  return 4 * kept > Math.min(prints.length, source.prints?.size ?? 0) || (await sharedSpeech(member, source)) > 0;
}

/** The cheap evidence comes first, so that other files are parsed only for a copy whose original is renamed or gone. */
async function closestKin(copy: Member, others: Member[]): Promise<Member | undefined> {
  for (const source of copy.sources.toReversed()) {
    const isNamed = ({ input }: Member) => basename(input.name) === source.name;
    const beside = others.find((other) => isNamed(other) && dirname(other.input.name) === dirname(copy.input.name));
    if (beside && (beside.digest === source.digest || (await descendsFrom(beside, source)))) return beside;
    const same = others.find(
      ({ digest, sources }) => source.digest && [digest, ...sources.map((one) => one.digest)].includes(source.digest),
    );
    if (same) return same;
    for (const candidates of [others.filter(isNamed), others]) {
      let [closest, most] = [undefined as Member | undefined, 0.5];
      for (const other of candidates) {
        const share = await sharedSpeech(other, source);
        if (share > most) [closest, most] = [other, share];
      }
      if (closest) return closest;
    }
  }
  return undefined;
}

/** For each file that is to be read, the copies that are read with it, the oldest first. */
export async function elanFamilies(files: FormattedInput[]): Promise<Map<Input, FormattedInput[]>> {
  const members: Member[] = [];
  for (const { input } of files) members.push(await memberOf(input));
  const placed = members.filter(({ sources }) => sources.length === 0);
  const families = new Map(placed.map(({ input }): [Input, FormattedInput[]] => [input, []]));
  const heads = new Map<Member, Member>();
  const dateOf = ({ sources }: Member) => sources.at(-1)!.date ?? "";
  const copies = members.filter(({ sources }) => sources.length > 0);
  for (const copy of copies.sort((a, b) => Number(dateOf(a) > dateOf(b)) - Number(dateOf(a) < dateOf(b)))) {
    const kin = await closestKin(copy, placed);
    if (kin) {
      heads.set(copy, heads.get(kin) ?? kin);
      families.get(heads.get(copy)!.input)!.push({ input: copy.input, format: files[0]!.format });
    } else families.set(copy.input, []);
    placed.push(copy);
  }
  return families;
}
