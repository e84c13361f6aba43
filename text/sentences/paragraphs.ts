// Finds the paragraphs of plain text, whether each has one line or is wrapped over several.

export interface Paragraph {
  /** With single spaces. */
  text: string;
  /** The number of its first line, from 0. */
  line: number;
  /** Where each of its lines starts in the text. */
  lineStarts: number[];
}

const widestWrap = 160;
const ENDS_SENTENCE = /[\p{Sentence_Terminal}།…:] ?[\p{Pe}\p{Pf}\p{Pi}"']*$/u;
const ENDS_ENTRY = /(?:\. ?\. ?\.|…) ?\d+$/;
const STARTS_ITEM = /^(?:[-–•*] |\(?(?:\d{1,2}|[a-z])\) )/;
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}་\u3000-\u303f\uff00-\uff65]/u;
const HYPHENATED = /(\p{L}+)-$/u;

const tailOf = (line: string) => line.slice(-30);

/** The length of a full line, if most lines that are that long stop in the middle of a sentence. */
function wrapWidth(lines: readonly string[]): number | undefined {
  const lengths = Uint32Array.from(lines.filter(Boolean), ({ length }) => length).sort();
  const width = lengths[Math.floor(0.9 * lengths.length)] ?? 0;
  const full = lines.filter((line, index) => line.length > 0.8 * width && lines[index + 1]);
  const broken = full.filter((line) => !ENDS_SENTENCE.test(tailOf(line)) && !ENDS_ENTRY.test(tailOf(line)));
  // Lines with no stops at all are a list, or sentences without punctuation.
  const hasStops = lines.some((line) => /[\p{Sentence_Terminal}།]/u.test(line));
  return width <= widestWrap && hasStops && broken.length > full.length / 2 ? width : undefined;
}

export function paragraphsOf(document: string): Paragraph[] {
  const lines = document.split("\n").map((line) => line.replace(/\s+/g, " ").trim());
  const width = wrapWidth(lines);
  const hasCapitals = lines.some((line) => /^\p{Lu}/u.test(line));
  let words: Set<string> | undefined;

  function goesOn(line: string, next: string): boolean {
    if (!line || ENDS_ENTRY.test(tailOf(line)) || ENDS_ENTRY.test(tailOf(next)) || STARTS_ITEM.test(next)) return false;
    const nextWord = UNSPACED.test(next) ? "" : next.split(" ", 1)[0]!;
    if (width !== undefined && line.length + 1 + nextWord.length > 0.8 * width) return true;
    return hasCapitals && /^\p{Ll}/u.test(next) && !ENDS_SENTENCE.test(tailOf(line));
  }

  /** A hyphen goes only if the document has the word without it, since it may be part of the spelling. */
  function beforeBreak(line: string, next: string): string {
    const start = HYPHENATED.exec(tailOf(line))?.[1];
    if (start === undefined) return UNSPACED.test(line.at(-1)!) ? line : `${line} `;
    words ??= new Set(document.toLowerCase().match(/\p{L}+/gu));
    return words.has((start + /^\p{L}*/u.exec(next)![0]).toLowerCase()) ? line.slice(0, -1) : line;
  }

  const paragraphs: Paragraph[] = [];
  let isOpen = false;
  for (const [index, line] of lines.entries()) {
    if (!line) continue;
    if (!isOpen) paragraphs.push({ text: "", line: index, lineStarts: [] });
    const [paragraph, next] = [paragraphs.at(-1)!, lines[index + 1]];
    isOpen = Boolean(next) && goesOn(line, next!);
    paragraph.lineStarts.push(paragraph.text.length);
    paragraph.text += isOpen ? beforeBreak(line, next!) : line;
  }
  return paragraphs;
}

/** Joins sentences or rows into running text. */
export const joinSentences = (texts: readonly string[]) =>
  texts
    .map((text, index) => (index === texts.length - 1 || UNSPACED.test(text.at(-1) ?? "") ? text : `${text} `))
    .join("");
