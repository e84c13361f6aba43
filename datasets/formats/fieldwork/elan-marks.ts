// What marks an ELAN file as a drafted copy. ELAN keeps types, annotators and header properties when it saves.
import { createHash } from "node:crypto";
import { z } from "zod";
import { groupBy } from "../../group-by.ts";
import { childrenNamed, textOf, type XmlElement } from "../xml.ts";
import type { Annotation, Tier } from "./tiers.ts";

/** The tiers' linguistic type. */
export const draftType = "kunar-machine-draft";
export const draftAnnotator = "Kunar (machine draft)";
export const snapshotProperty = "kunar-drafted-from";

export const isDraftTier = ({ attributes }: XmlElement) =>
  !!attributes.LINGUISTIC_TYPE_REF?.startsWith(draftType) || attributes.ANNOTATOR === draftAnnotator;

/** Without its last zero, UTF-16 is found in either byte order. */
const marks = [draftType, draftAnnotator, snapshotProperty].flatMap((mark) => [
  Buffer.from(mark),
  Buffer.from(mark, "utf16le").subarray(0, -1),
]);

export const mayBeMarked = (bytes: Buffer) => marks.some((mark) => bytes.includes(mark));

const printLength = 8;

const printOf = (...parts: unknown[]) =>
  createHash("sha256").update(JSON.stringify(parts)).digest("base64url").slice(0, printLength);

export const textPrint = ({ place, text }: Annotation) => printOf(place, text.normalize());

/** Apart from `textPrint`, since the original's next annotation gets a draft's id, and may well get its text. */
export const draftPrint = ({ place, text }: Pick<Annotation, "place" | "text">) =>
  printOf("draft", place, text.normalize());

export const timePrint = ({ place, span }: Annotation) => printOf(place, span?.start, span?.end);

/** Free of ids, and all but unique to a recording. */
export const speechPrint = ({ text, span }: Annotation) => printOf(span?.start, span?.end, text.normalize());

export const printsOf = (tiers: readonly Tier[]) =>
  tiers.flatMap(({ annotations, timed }) =>
    annotations.flatMap((one) => [...(one.text ? [textPrint(one)] : []), ...(timed ? [timePrint(one)] : [])]),
  );

/** The original as it was when it was copied, which later tells in which of the two files a person changed something. */
export interface Snapshot {
  /** Without its folder. */
  name: string;
  /** Of its bytes. */
  digest: string;
  date: string;
  /** `speechPrint` of some utterances, by which the original is known under any name. */
  speech: string[];
  prints: Set<string>;
}

export function sampleOfSpeech(utterances: readonly Annotation[]): string[] {
  const stride = Math.ceil(utterances.length / 32);
  return utterances.filter((_, index) => index % stride === 0).map(speechPrint);
}

const storedSchema = z.object({
  name: z.string(),
  digest: z.string(),
  date: z.string(),
  speech: z.array(z.string()),
  prints: z.string(),
});

/** Keeps each property far below the longest text that is read. */
const printsPerProperty = 50_000;

export function snapshotValues({ prints, ...rest }: Snapshot): string[] {
  const all = [...prints];
  return Array.from({ length: Math.ceil(all.length / printsPerProperty) }, (_, part) =>
    JSON.stringify({ ...rest, prints: all.slice(part * printsPerProperty, (part + 1) * printsPerProperty).join("") }),
  );
}

export const propertiesNamed = (document: XmlElement, name: string) =>
  childrenNamed(document, "HEADER")
    .flatMap((header) => childrenNamed(header, "PROPERTY"))
    .filter(({ attributes }) => attributes.NAME === name);

/** The oldest first: a copy of a copy has two. A damaged one counts as none, so every difference is then a conflict. */
export function snapshotsIn(document: XmlElement): Snapshot[] {
  const stored = propertiesNamed(document, snapshotProperty).flatMap((property) => {
    try {
      return storedSchema.parse(JSON.parse(textOf(property)));
    } catch {
      return [];
    }
  });
  const each = new RegExp(`.{${printLength}}`, "g");
  return [...groupBy(stored, ({ date, digest }) => date + digest).values()].map((parts) => ({
    ...parts[0]!,
    prints: new Set(parts.flatMap(({ prints }) => prints.match(each) ?? [])),
  }));
}
