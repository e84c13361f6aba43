// Adds tiers of machine drafts to an ELAN file. The XML is spliced, so that all its other bytes stay.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import type { ReadOptions } from "../../../plan/steps/sources.ts";
import { type Draft, type Drafter, formatConfidence } from "../drafts.ts";
import type { Input } from "../format.ts";
import { encodedLike, readText } from "../text.ts";
import { childrenNamed, escapeXml, notInXml, textOf, type XmlElement } from "../xml.ts";
import { chooseTiers } from "./choose.ts";
import { describeTiers, type KnownTier } from "./describe.ts";
import { readElan } from "./elan.ts";
import {
  draftAnnotator,
  draftPrint,
  draftType,
  printsOf,
  propertiesNamed,
  sampleOfSpeech,
  snapshotProperty,
  snapshotValues,
} from "./elan-marks.ts";
import { sentencesOf, unitsOf, utterancesOf } from "./rows.ts";
import { type Annotation, lineage, type Tier, tidy } from "./tiers.ts";

/** The children of the root, in the schema's order, as far as any is added. */
const schemaOrder = ["LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT"];

const association = "Symbolic_Association";

interface Splice {
  from: number;
  to?: number;
  text: string;
}

/** A tab stands for one level of the file's own indentation. */
type Lines = string[];

function element(name: string, attributes: Record<string, string | undefined>, content?: string | Lines): Lines {
  const written = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${escapeXml(value, /[&<>"\t\n\r]/g)}"`,
  );
  const start = `<${name}${written.join("")}`;
  if (content === undefined) return [`${start}/>`];
  if (typeof content === "string") return [`${start}>${escapeXml(content)}</${name}>`];
  return [`${start}>`, ...content.map((line) => `\t${line}`), `</${name}>`];
}

function unusedName(wanted: string, taken: Set<string | undefined>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = wanted.replace(/(?=@)|$/, `-${number}`);
  taken.add(name);
  return name;
}

/** Each speaker's tier of utterances, with those that nobody has translated. */
function untranslated(file: string, tiers: KnownTier[], options: ReadOptions) {
  const { pairs, reversed } = chooseTiers(file, tiers, options);
  const [from, into] = reversed ? (["targets", "sources"] as const) : (["sources", "targets"] as const);
  const lacking = unitsOf(pairs).flatMap((unit) => (unit[into].length > 0 ? [] : unit[from]));
  const places = new Set(lacking.flatMap(lineage).map(({ place }) => place));
  const spoken = new Set(pairs.flatMap((pair) => (reversed ? pair.target : pair.source) ?? []));
  return [...spoken].map((tier) => {
    const parent = sentencesOf(tier);
    // A stray word outside every utterance has nothing that a draft could refer to.
    const own = new Set(parent.annotations.map(({ place }) => place));
    const all = utterancesOf(tier).filter(({ place }) => own.has(place));
    return { parent, all, utterances: all.filter(({ place }) => places.has(place)) };
  });
}

/** ELAN numbers new annotations on from this property, and never reuses the id of a deleted one. */
function lastIdIn(document: XmlElement, tiers: Tier[]): bigint {
  const numbers = [
    ...propertiesNamed(document, "lastUsedAnnotationId").map((property) => textOf(property).trim()),
    ...tiers.flatMap(({ annotations }) => annotations.map(({ place }) => place.replace(/^#a/, ""))),
  ];
  return numbers.reduce((last, digits) => (/^\d+$/.test(digits) && BigInt(digits) > last ? BigInt(digits) : last), 0n);
}

function spliced(text: string, document: XmlElement, added: Record<string, Lines>, lastId: bigint): string {
  const [, newline = "\n", indent = ""] =
    /(\r?\n)([ \t]*)<(?:HEADER|TIME_ORDER)/.exec(text) ?? /(\r\n)/.exec(text) ?? [];
  const isUnicode = !/^<\?xml[^>]*encoding\s*=\s*["'](?!utf)/i.test(text);
  const laidOut = (lines: Lines, depth = 1) => {
    const indented = lines.map((line) => line.replace(/^\t*/, ({ length }) => newline + indent.repeat(depth + length)));
    return isUnicode ? indented.join("") : escapeXml(indented.join(""), /\P{ASCII}/gu);
  };
  const endOfLast = (parent: XmlElement, names: string[]) =>
    childrenNamed(parent, ...names).at(-1)?.end ?? parent.contentStart;
  const append = (name: string, lines: Lines): Splice => ({
    from: endOfLast(document, schemaOrder.slice(0, schemaOrder.indexOf(name) + 1)),
    text: laidOut(lines),
  });
  const isEmptyTag = ({ contentStart, end }: XmlElement) => contentStart === end;
  const filled = (parent: XmlElement, content: string): Splice =>
    isEmptyTag(parent)
      ? { from: parent.end - "/>".length, to: parent.end, text: `>${content}</${parent.name}>` }
      : { from: parent.contentStart, to: text.lastIndexOf("<", parent.end - 1), text: content };

  const { PROPERTY: properties, ...sections } = added;
  const [header] = childrenNamed(document, "HEADER");
  const inHeader = laidOut(properties!, 2);
  const splices = [
    !header
      ? append("HEADER", element("HEADER", { TIME_UNITS: "milliseconds" }, properties))
      : isEmptyTag(header)
        ? filled(header, inHeader + newline + indent)
        : { from: endOfLast(header, ["MEDIA_DESCRIPTOR", "LINKED_FILE_DESCRIPTOR", "PROPERTY"]), text: inHeader },
    ...propertiesNamed(document, "lastUsedAnnotationId").map((property) => filled(property, String(lastId))),
    ...Object.entries(sections).map(([name, lines]) => append(name, lines)),
  ].sort((a, b) => a.from - b.from);
  let done = 0;
  const parts = splices.map(({ from, to = from, text: inserted }) => {
    const kept = text.slice(done, from);
    done = to;
    return kept + inserted;
  });
  return parts.join("") + text.slice(done);
}

/** The bytes of the copy. */
export async function* draftElan(original: Input, options: ReadOptions, draft: Drafter): AsyncGenerator<Buffer> {
  // Read once, since ELAN may save the file meanwhile.
  const bytes = await buffer(original.bytes());
  const input: Input = {
    name: original.name,
    async *bytes() {
      yield bytes;
    },
  };
  const { document, tiers, drafts: earlier } = await readElan(input);
  const speakers = untranslated(input.name, await describeTiers(tiers), options);
  const wanted = speakers.flatMap(({ utterances }) => utterances);
  if (wanted.length === 0) return;
  const drafts = await draft(
    wanted.map(({ text, place, speaker, span }) => ({ source: text, origin: input.name + place, speaker, ...span })),
  );
  const draftOf = new Map<Annotation, Draft>(wanted.map((utterance, index) => [utterance, drafts[index]!]));

  const namesOf = (name: string, id: string) => new Set(childrenNamed(document, name).map((one) => one.attributes[id]));
  const tierNames = namesOf("TIER", "TIER_ID");
  const hasType = childrenNamed(document, "LINGUISTIC_TYPE").some(
    ({ attributes }) => attributes.LINGUISTIC_TYPE_ID === draftType && attributes.CONSTRAINTS === association,
  );
  const type = hasType ? draftType : unusedName(draftType, namesOf("LINGUISTIC_TYPE", "LINGUISTIC_TYPE_ID"));
  const prints = new Set([...printsOf(tiers), ...earlier.flatMap(({ annotations }) => annotations.map(draftPrint))]);
  let lastId = lastIdIn(document, [...tiers, ...earlier]);

  const tierLines: Lines[] = [];
  for (const { parent, utterances } of speakers.filter(({ utterances }) => utterances.length > 0)) {
    const mark = parent.speaker ?? (speakers.length > 1 ? parent.name : undefined);
    const participant = childrenNamed(document, "TIER").find(({ attributes }) => attributes.TIER_ID === parent.name)!
      .attributes.PARTICIPANT;
    let above = { name: parent.name, ids: utterances.map(({ place }) => place.slice(1)) };
    const addTier = (job: string, valueFor: (draft: Draft) => string) => {
      const name = unusedName(`${job}-${options.target}${mark ? `@${mark}` : ""}`, tierNames);
      const ids = utterances.map(() => `a${++lastId}`);
      const annotations = utterances.flatMap((utterance, index) => {
        const text = tidy(valueFor(draftOf.get(utterance)!).toWellFormed().replace(notInXml, " "));
        prints.add(draftPrint({ place: `#${ids[index]}`, text }));
        const link = { ANNOTATION_ID: ids[index], ANNOTATION_REF: above.ids[index] };
        return element("ANNOTATION", {}, element("REF_ANNOTATION", link, element("ANNOTATION_VALUE", {}, text)));
      });
      const attributes = { ANNOTATOR: draftAnnotator, LINGUISTIC_TYPE_REF: type, PARENT_REF: above.name };
      tierLines.push(element("TIER", { ...attributes, PARTICIPANT: participant, TIER_ID: name }, annotations));
      above = { name, ids };
    };
    addTier("machine-draft", ({ text }) => text);
    addTier("machine-confidence", ({ confidence }) => formatConfidence(confidence));
  }

  const snapshot = {
    name: basename(input.name),
    digest: createHash("sha256").update(bytes).digest("hex"),
    date: new Date().toISOString(),
    speech: sampleOfSpeech(speakers.flatMap(({ all }) => all)),
    prints,
  };
  const typeAttributes = { GRAPHIC_REFERENCES: "false", LINGUISTIC_TYPE_ID: type, TIME_ALIGNABLE: "false" };
  const added = {
    PROPERTY: snapshotValues(snapshot).flatMap((value) => element("PROPERTY", { NAME: snapshotProperty }, value)),
    TIER: tierLines.flat(),
    LINGUISTIC_TYPE: hasType ? [] : element("LINGUISTIC_TYPE", { CONSTRAINTS: association, ...typeAttributes }),
    CONSTRAINT: namesOf("CONSTRAINT", "STEREOTYPE").has(association)
      ? []
      : element("CONSTRAINT", { DESCRIPTION: "1-1 association with a parent annotation", STEREOTYPE: association }),
  };
  let text = "";
  for await (const piece of readText(input)) text += piece;
  yield encodedLike(bytes, spliced(text, document, added, lastId));
}
