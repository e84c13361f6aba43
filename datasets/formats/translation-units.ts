// What TMX and XLIFF share: units of texts labelled by language, with the original document's codes inside them.
import { UserError } from "../../plan/errors.ts";
import { type Row, rawRow } from "../corpus.ts";
import type { Format, Input } from "./format.ts";
import { closestInLanguage } from "./language.ts";
import { quotedList, TrackCounter } from "./tracks.ts";
import type { XmlElement } from "./xml.ts";

interface Variant {
  /** Empty where the file does not say. */
  language: string;
  text: string;
}

export interface Unit {
  /** Its id, or else its number in the file. */
  id: string;
  document?: string;
  variants: Variant[];
}

/** Their content is the original's formatting, or a remark, and not text. */
const codes = new Set(["bpt", "ept", "it", "ph", "ut", "note"]);

function inlineText(node: XmlElement | string): string {
  if (typeof node === "string") return node;
  const { hex = "", ctype, type, subType } = node.attributes;
  if (node.name === "cp" && /^[\da-f]{1,4}$/i.test(hex)) return String.fromCharCode(Number.parseInt(hex, 16));
  if ([ctype, type, subType].some((kind) => kind === "lb" || kind === "xlf:lb")) return " ";
  return codes.has(node.name) ? "" : node.children.map(inlineText).join("");
}

const keepsSpace = (element?: XmlElement): boolean =>
  element !== undefined &&
  (element.attributes["xml:space"] ?? (keepsSpace(element.parent) && "preserve")) === "preserve";

/** Without inline codes, and without the line breaks that only indent the XML. */
export function segmentText(segment: XmlElement | undefined): string {
  const text = segment ? inlineText(segment) : "";
  if (!text.includes("\n") || keepsSpace(segment)) return text;
  return text.replace(/[ \t\n]+/g, (space, at: number) => {
    if (!space.includes("\n")) return space;
    if (at === 0 || at + space.length === text.length) return "";
    return space.endsWith("\n") ? space : " ";
  });
}

export function unitFormat(name: string, ending: RegExp, units: (input: Input) => AsyncIterable<Unit[]>): Format {
  const root = new RegExp(`<(\\w+:)?${name}[\\s>]`);
  return {
    name,
    recognizes: (fileName, head) => ending.test(fileName) || (/^\s*</.test(head) && root.test(head)),

    async *read(input, { source, target }) {
      const languages = new Set<string>();
      let isRelevant = false;
      const rowsOf = ({ id, document, variants }: Unit): Row[] => {
        for (const { language } of variants) languages.add(language);
        const inLanguage = (code?: string, other?: string) =>
          code ? closestInLanguage(variants, ({ language }) => language, code, other) : [];
        let [sources, targets] = [inLanguage(source, target), inLanguage(target, source)];
        isRelevant ||= sources.length + targets.length > 0;
        const unlabelled = variants.filter(({ language }) => language === "");
        if (target && sources.length === 0 && targets.length > 0) sources = unlabelled;
        else if (target && targets.length === 0 && sources.length > 0) targets = unlabelled;
        const texts = (found: Variant[]) => (found.length > 0 ? found.map(({ text }) => text) : [""]);
        // Alternative translations each make a row.
        return texts(sources).flatMap((from) =>
          texts(targets).map((to) => ({ ...rawRow(from, to, `${input.name}:${id}`), ...(document && { document }) })),
        );
      };
      for await (const batch of units(input)) yield batch.flatMap(rowsOf);
      if (isRelevant || languages.size === 0) return;
      const asked = target ? `"${source}" or "${target}"` : `"${source}"`;
      throw new UserError(`${input.name} has no text in ${asked}. Its languages are ${quotedList([...languages])}.`);
    },

    async tracks(input) {
      const counter = new TrackCounter();
      for await (const batch of units(input)) {
        for (const { language, text } of batch.flatMap(({ variants }) => variants))
          counter.add(language, text, language);
      }
      return counter.tracks;
    },
  };
}
