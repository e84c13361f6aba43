// Rows as the text of a file. Each layout replaces what it cannot hold by a space, so that no tool sees a pair shift.
import type { Row } from "../corpus.ts";
import { provenanceFields } from "./columns.ts";
import { formulaStart } from "./table.ts";
import { escapeXml, notInXml } from "./xml.ts";

export interface WrittenLanguages {
  source: string;
  /** Absent for monolingual text. */
  target?: string;
}

export interface Layout {
  head?: string;
  line(row: Row): string;
  tail?: string;
  /** What a text may not contain. */
  forbidden?: RegExp;
}

/** All that Python's splitlines takes for a line's end. */
const lineBreaks = "\\n\\v\\f\\r\\x1c-\\x1e\\x85\\u2028\\u2029";

const hexEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

const printedKeys = ["source", "target", "origin", ...provenanceFields, "reason"];

export const jsonLinesLayout: Layout = {
  line(row) {
    const known = printedKeys.map((key) => [key, row[key as keyof Row] ?? undefined]);
    return `${JSON.stringify(Object.fromEntries(known)).replace(/[\x85\u2028\u2029]/g, hexEscape)}\n`;
  },
};

export function plainLayout(side: "source" | "target"): Layout {
  return { line: (row) => `${row[side]}\n`, forbidden: new RegExp(`\\r\\n|[\\0${lineBreaks}]`, "g") };
}

export function tsvLayout({ source, target }: WrittenLanguages): Layout {
  const forbidden = new RegExp(`\\r\\n|[\\0\\t${lineBreaks}]`, "g");
  const cell = (value: string | number | undefined) => {
    const text = String(value ?? "")
      .replace(forbidden, " ")
      .trim();
    const inert = formulaStart.test(text) ? `'${text}` : text;
    return inert.includes('"') ? `"${inert.replaceAll('"', '""')}"` : inert;
  };
  const sides = target ? (["source", "target"] as const) : (["source"] as const);
  const further = ["origin", ...provenanceFields] as const;
  const names = source === target ? sides : [source, target].filter(Boolean);
  const columns = [...sides, ...further];
  return {
    head: `${[...names, ...further].join("\t")}\n`,
    line: (row) => `${columns.map((column) => cell(row[column])).join("\t")}\n`,
    forbidden,
  };
}

export function tmxLayout({ source, target }: WrittenLanguages): Layout {
  const tag = (language: string) => language.replaceAll("_", "-");
  const variant = (language: string | undefined, text: string) => {
    const space = text.includes("\n") ? ' xml:space="preserve"' : "";
    return language ? `    <tuv xml:lang="${tag(language)}"><seg${space}>${escapeXml(text)}</seg></tuv>\n` : "";
  };
  const origin = (row: Row) => `    <prop type="x-origin">${escapeXml(row.origin.replace(notInXml, " "))}</prop>\n`;
  return {
    head:
      '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n' +
      '<header creationtool="Kunar" creationtoolversion="1" segtype="sentence" o-tmf="Kunar" adminlang="en" ' +
      `srclang="${tag(source)}" datatype="plaintext"/>\n<body>\n`,
    line: (row) => `  <tu>\n${origin(row)}${variant(source, row.source)}${variant(target, row.target)}  </tu>\n`,
    tail: "</body>\n</tmx>\n",
    forbidden: notInXml,
  };
}
