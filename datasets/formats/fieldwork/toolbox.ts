// Toolbox and Shoebox databases: fields that start with a backslash marker and run on until the next.
import type { Input } from "../format.ts";
import { faultAt, readLines } from "../text.ts";
import { Records } from "./records.ts";
import { type Role, type Span, type Tier, tidy } from "./tiers.ts";

interface Field {
  marker: string;
  text: string;
  line: number;
}

/** Toolbox's own markers, common short forms, and those of a dictionary's example sentences. */
function roleOfMarker(marker: string): Role {
  if (/^(tx|t|text|xv)$/.test(marker)) return "transcription";
  if (/^(ft.*|f[a-z]?|free|x[enr])$/.test(marker) && marker !== "fn") return "translation";
  return "other";
}

async function readFields(input: Input): Promise<Field[]> {
  const fields: Field[] = [];
  let line = 0;
  for await (const lines of readLines(input)) {
    for (const text of lines) {
      line++;
      // Editors put direction marks around a marker in right-to-left text.
      const [start = "", marker] = /^[\s\p{Cf}]*\\([^\s\p{Cf}]+)\p{Cf}*/u.exec(text) ?? [];
      if (marker) fields.push({ marker, text: text.slice(start.length), line });
      else if (fields.length > 0) fields.at(-1)!.text += ` ${text}`;
    }
  }
  return fields.filter(({ marker }) => !marker.startsWith("_")).map((field) => ({ ...field, text: tidy(field.text) }));
}

/** The marker that starts a sentence. The file does not say: Toolbox keeps that in its settings. */
function sentenceMarker(fields: Field[]): string | undefined {
  const markers = fields.map(({ marker }) => marker);
  const known = ["ref", "rf"].find((marker) => markers.includes(marker));
  if (markers.includes("xv") && !markers.includes("tx")) return "xv";
  if (known) return known;
  const count = (wanted: string) => markers.filter((marker) => marker === wanted).length;
  const translations = Math.max(
    ...[...new Set(markers)].filter((marker) => roleOfMarker(marker) === "translation").map(count),
    2,
  );
  return markers.find((marker) => count(marker) >= translations) ?? markers[0];
}

/** Seconds, or hours:minutes:seconds, as ELAN exports them. */
const milliseconds = (time: string) =>
  Math.round(1000 * time.split(":").reduce((sum, part) => 60 * sum + Number(part), 0));

function spanOf(begin?: string, end?: string): Span | undefined {
  const span = begin && end ? { start: milliseconds(begin), end: milliseconds(end) } : undefined;
  return span && Number.isFinite(span.start + span.end) ? span : undefined;
}

/** Without references, a sentence that is wrapped into several bundles looks like several sentences. */
function checkUnwrapped(input: Input, sentences: Field[][]): void {
  const isTranslated = (fields: Field[]) => fields.some(({ marker }) => roleOfMarker(marker) === "translation");
  const bare = sentences.find((fields, index) => !isTranslated(fields) && isTranslated(sentences[index + 1] ?? []));
  if (!bare) return;
  const { marker, line } = bare[0]!;
  throw faultAt(
    input,
    line,
    `cannot tell whether this \\${marker} has no translation or runs on in the next. Start each sentence with a \\ref line.`,
  );
}

export async function readToolboxTiers(input: Input): Promise<Tier[]> {
  const fields = await readFields(input);
  const starter = sentenceMarker(fields);
  const groups: Field[][] = [];
  for (const field of fields) {
    if (groups.length === 0 || [starter, "id", "lx"].includes(field.marker)) groups.push([]);
    groups.at(-1)!.push(field);
  }
  if (starter !== "xv" && roleOfMarker(starter ?? "") === "transcription") {
    checkUnwrapped(
      input,
      groups.filter(([first]) => first!.marker === starter),
    );
  }

  const records = new Records();
  let document: string | undefined;
  for (const group of groups) {
    const textOf = (wanted: string) => group.find(({ marker }) => marker === wanted)?.text || undefined;
    if (starter !== "id") document = textOf("id") ?? document;
    const reference = roleOfMarker(group[0]!.marker) === "other" && group[0]!.text;
    records.add(
      {
        place: `:${group[0]!.line}${reference ? ` (${reference})` : ""}`,
        document,
        speaker: textOf("ELANParticipant") ?? textOf("sp"),
        span: spanOf(textOf("ELANBegin"), textOf("ELANEnd")),
      },
      group.map(({ marker, text }) => [{ name: marker, role: roleOfMarker(marker) }, text]),
    );
  }
  return records.tiers();
}
