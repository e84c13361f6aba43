// The only ways to make markup. Whatever is put into a template is text, unless the same template made it.
import { disarmFormulas } from "../text/formulas.ts";

class Markup {
  readonly language: string;
  readonly #source: string;

  constructor(language: string, source: string) {
    this.language = language;
    this.#source = source;
  }

  toString(): string {
    return this.#source;
  }
}

export type { Markup };

/** `false` and `undefined` show nothing, so that `condition && html` reads naturally. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

function templateFor(language: string, asText: (text: string) => string) {
  function sourceOf(content: Content): string {
    if (content === false || content === undefined) return "";
    if (Array.isArray(content)) return content.map(sourceOf).join("");
    const isSafe = typeof content === "number" || (content instanceof Markup && content.language === language);
    return isSafe ? String(content) : asText(String(content));
  }
  return (literals: TemplateStringsArray, ...contents: Content[]): Markup =>
    new Markup(language, literals.map((literal, index) => literal + sourceOf(contents[index])).join(""));
}

/** These could break a table's row, steer a terminal or reorder the cells. */
const onOneLine = (text: string) => text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, " ");

/** Attribute values must be in quotes. A parser would turn a bare CR into LF, and drop a NUL without a trace. */
export const html = templateFor("html", (text) =>
  text.replace(/[&<>"'\r]/g, (character) => `&#${character.charCodeAt(0)};`).replaceAll("\0", "\ufffd"),
);

/** Text must not start a line, where it could begin a list. */
export const markdown = templateFor("markdown", (text) =>
  onOneLine(text).replace(/[\\`*_[\]<>&|~$#!@{}^]|:(?=\S)|(?<=www)\./gi, "\\$&"),
);

const latexNames: Record<string, string> = {
  "\\": "textbackslash",
  "^": "textasciicircum",
  "~": "textasciitilde",
  "<": "textless",
  ">": "textgreater",
  "|": "textbar",
  "`": "textasciigrave",
};

/** Braces keep `[` and `*` from joining the line break before them, and hyphens from making a dash. */
export const latex = templateFor("latex", (text) =>
  onOneLine(text).replace(/[\\^~<>|`{}$&#_%[\]*]|-(?=-)/g, (character) => {
    if (character in latexNames) return `\\${latexNames[character]}{}`;
    return "[]*-".includes(character) ? `{${character}}` : `\\${character}`;
  }),
);

/** Each text is one cell. */
export const csv = templateFor("csv", (text) => `"${disarmFormulas(onOneLine(text)).replaceAll('"', '""')}"`);

export const joined = (items: readonly Content[], separator: Content): Content[] =>
  items.map((item, index) => [index > 0 && separator, item]);
