// Finds which ELAN files are drafted copies of which, whatever they are called by now.
import { createHash } from "node:crypto";
import { basename, dirname, join, win32 } from "node:path";
import { buffer } from "node:stream/consumers";
import { groupBy } from "../../group-by.ts";
import type { FormattedInput, Input } from "../format.ts";
import { childrenNamed } from "../xml.ts";
import { type ElanFile, readElan } from "./elan.ts";
import { mayBeMarked, printsOf, type Snapshot, sampleOfSpeech, snapshotsIn, speechPrint } from "./elan-marks.ts";

type Kinship = Pick<Snapshot, "speech"> & Partial<Snapshot>;

interface Member {
  input: Input;
  digest: string;
  /** What it was copied from; none for an original. */
  sources: Kinship[];
  /** Known once the file has been parsed. */
  media?: string[];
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

/** Without folders and endings, which change when a recording is moved or converted. */
const mediaOf = ({ document }: ElanFile) =>
  childrenNamed(document, "HEADER")
    .flatMap((header) => childrenNamed(header, "MEDIA_DESCRIPTOR"))
    .flatMap(({ attributes }) => win32.parse(attributes.MEDIA_URL ?? "").name.toLowerCase() || []);

const mayShareMedia = ({ media: ours = [] }: Member, { media: theirs = [] }: Member) =>
  ours.length === 0 || theirs.length === 0 || ours.some((name) => theirs.includes(name));

const speechOf = ({ tiers }: ElanFile) => new Set(tiers.flatMap(({ annotations }) => annotations.map(speechPrint)));

/** For each utterance that a copy knows its original by, the files that have it. */
async function indexSpeech(members: Member[]): Promise<Map<string, Member[]>> {
  const prints = members.flatMap(({ sources }) => sources.flatMap(({ speech }) => speech));
  const holders = new Map(prints.map((print): [string, Member[]] => [print, []]));
  for (const member of members) {
    const file = await readElan(member.input);
    member.media = mediaOf(file);
    for (const print of speechOf(file)) holders.get(print)?.push(member);
  }
  return holders;
}

/** For a file of the original's name and place. Another recording may share a time or a word, but hardly so many. */
async function descendsFrom(member: Member, source: Kinship): Promise<boolean> {
  if (member.digest === source.digest) return true;
  const file = await readElan(member.input);
  const [prints, speech] = [printsOf(file.tiers), speechOf(file)];
  const kept = prints.filter((print) => source.prints?.has(print)).length;
  return 4 * kept > Math.min(prints.length, source.prints?.size ?? 0) || source.speech.some((one) => speech.has(one));
}

/** Only `placed` files can be kin. All files are parsed, once, only if an original has been renamed, moved or lost. */
function kinFinder(members: Member[], placed: (member: Member) => boolean) {
  const byName = new Map(members.map((member) => [join(member.input.name), member]));
  const byDigest = groupBy(members, ({ digest }) => digest);
  let holders: Map<string, Member[]> | undefined;

  async function kinBy(copy: Member, source: Kinship): Promise<Member | undefined> {
    const folder = dirname(copy.input.name);
    const beside = byName.get(join(folder, source.name ?? ""));
    if (beside && placed(beside) && (await descendsFrom(beside, source))) return beside;
    const isNamed = ({ input }: Member) => basename(input.name) === source.name;
    const same = (byDigest.get(source.digest ?? "") ?? []).filter(placed);
    if (same.length === 1 && isNamed(same[0]!)) return same[0];

    holders ??= await indexSpeech(members);
    const sharing = groupBy(
      source.speech.flatMap((print) => holders!.get(print)!),
      (member) => member,
    );
    let [closest, best] = [undefined as Member | undefined, 0];
    for (const [other, { length }] of sharing) {
      const isSame = !!source.digest && [other, ...other.sources].some(({ digest }) => digest === source.digest);
      const share = isSame ? 1.5 : mayShareMedia(copy, other) ? length / source.speech.length : 0;
      if (share <= 0.5 || !placed(other)) continue;
      // Files from one template are alike in all but their names, and `--output` keeps those of the folders.
      const byNames = !isNamed(other) ? 0 : basename(dirname(other.input.name)) === basename(folder) ? 4 : 2;
      if (byNames + share > best) [closest, best] = [other, byNames + share];
    }
    return closest;
  }

  return async (copy: Member) => {
    let kin: Member | undefined;
    for (const source of copy.sources.toReversed()) kin ??= await kinBy(copy, source);
    return kin;
  };
}

/** For each file that has any, the copies that are read with it, the oldest first. */
export async function elanFamilies(files: FormattedInput[]): Promise<Map<Input, FormattedInput[]>> {
  const members: Member[] = [];
  for (const { input } of files) members.push(await memberOf(input));
  const heads = new Map(members.flatMap((member) => (member.sources.length === 0 ? [[member, member]] : [])));
  const dateOf = ({ sources }: Member) => sources.at(-1)!.date ?? "";
  const copies = members
    .filter((member) => !heads.has(member))
    .sort((a, b) => Number(dateOf(a) > dateOf(b)) - Number(dateOf(a) < dateOf(b)));
  const kinOf = kinFinder([...heads.keys(), ...copies], (member) => heads.has(member));
  const joined: (FormattedInput & { head: Input })[] = [];
  for (const copy of copies) {
    const kin = await kinOf(copy);
    heads.set(copy, kin ? heads.get(kin)! : copy);
    if (kin) joined.push({ input: copy.input, format: files[0]!.format, head: heads.get(copy)!.input });
  }
  return groupBy(joined, ({ head }) => head);
}
