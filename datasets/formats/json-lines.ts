import type { Row } from "../corpus.ts";
import { type ColumnChoice, chooseColumns, missingColumns, rowOf } from "./columns.ts";
import { type Drafter, draftColumns, draftsFor, formatConfidence } from "./drafts.ts";
import type { Format, Input, ReaderOptions } from "./format.ts";
import { tableCopies } from "./table-copies.ts";
import { faultAt, hasText, readLines } from "./text.ts";
import { TrackCounter } from "./tracks.ts";

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The keys under "translation", as Hugging Face's sets have them, count as the record's own. */
function parseRecord(input: Input, line: number, text: string): Fields {
  const advice = "JSON Lines has one whole object on each line.";
  let record: unknown;
  try {
    record = JSON.parse(text);
  } catch (error) {
    throw faultAt(input, line, `this is not JSON (${(error as Error).message}). ${advice}`);
  }
  if (!isObject(record)) throw faultAt(input, line, `this is not an object. ${advice}`);
  if (!isObject(record.translation)) return record;
  const { translation, ...rest } = record;
  return { ...rest, ...translation };
}

async function* records(input: Input): AsyncGenerator<{ line: number; fields: Fields }[]> {
  let line = 0;
  for await (const lines of readLines(input)) {
    yield lines.flatMap((text) => (++line && hasText(text) ? [{ line, fields: parseRecord(input, line, text) }] : []));
  }
}

function rowReader(input: Input, options: ReaderOptions) {
  // Records need not all have the same keys.
  const choices = new Map<string, ColumnChoice>();
  return (line: number, fields: Fields): Row => {
    const keys = Object.keys(fields).filter((key) => !draftColumns.includes(key));
    const shape = keys.join("\n");
    if (!choices.has(shape)) choices.set(shape, chooseColumns(`${input.name}, line ${line}`, keys, options));
    const choice = choices.get(shape)!;
    if (choice.source === undefined && choice.target === undefined) {
      throw missingColumns(`${input.name}, line ${line}`, keys, options);
    }
    const cell = (column: number) => {
      const value = fields[keys[column]!] ?? "";
      if (typeof value !== "object" && String(value).isWellFormed()) return String(value);
      if (column !== choice.source && column !== choice.target) return "";
      const found = typeof value === "object" ? "a list or an object" : "half of a surrogate pair";
      throw faultAt(input, line, `"${keys[column]}" should be text, but holds ${found}.`);
    };
    return rowOf(cell, choice, `${input.name}:${line}`);
  };
}

/** Keys are spliced in, so that long numbers stay exact. The first record starts with them, and so marks the file. */
async function* draftedRecords(input: Input, options: ReaderOptions, drafter: Drafter): AsyncGenerator<string> {
  const rowFor = rowReader(input, options);
  let [line, isMarked] = [0, false];
  for await (const lines of readLines(input)) {
    const rows = lines.map((text) =>
      ++line && hasText(text) ? rowFor(line, parseRecord(input, line, text)) : undefined,
    );
    const drafts = await draftsFor(rows, drafter);
    const written = lines.map((text, index) => {
      const draft = drafts[index];
      if (!rows[index] || (isMarked && !draft)) return text;
      const values = draft ? [JSON.stringify(draft.text), formatConfidence(draft.confidence)] : ["null", "null"];
      const added = draftColumns.map((key, column) => `"${key}": ${values[column]}`).join(", ");
      const [start, end] = [text.indexOf("{") + 1, text.lastIndexOf("}")];
      if (isMarked) return `${text.slice(0, end)}, ${added}${text.slice(end)}`;
      isMarked = true;
      return `${text.slice(0, start)}${added}, ${text.slice(start)}`;
    });
    yield `${written.join("\n")}\n`;
  }
}

export const jsonLines: Format = {
  name: "jsonl",
  recognizes: (name, head) =>
    /\.(jsonl|ndjson)$/.test(name) || (name.endsWith(".json") && /^\s*\{.*\}\s*\n\s*\{/.test(head)),

  async *read(input, options) {
    const rowFor = rowReader(input, options);
    for await (const batch of records(input)) yield batch.map(({ line, fields }) => rowFor(line, fields));
  },

  drafting: {
    ...tableCopies,
    copies: async (input, options, drafter) => [{ content: draftedRecords(input, options, drafter) }],
  },

  async tracks(input) {
    const counter = new TrackCounter();
    for await (const batch of records(input)) {
      for (const [key, value] of batch.flatMap(({ fields }) => Object.entries(fields))) {
        if (typeof value === "string") counter.add(key, value);
      }
    }
    return counter.tracks;
  },
};
