import { TextBuffer } from "./text-buffer.ts";

export interface Spelling {
  from: string;
  to: string;
  /** It holds only where a word starts, or ends. A later spelling of the same letters wins where both hold. */
  atStart?: boolean;
  atEnd?: boolean;
}

interface Node {
  next?: Map<number, Node>;
  /** By place in the word: the sum of AT_START and AT_END, where they hold. */
  spellings: (string | undefined)[];
}

const AT_START = 1;
const AT_END = 2;
const PLACES = [0, AT_START, AT_END, AT_START + AT_END];

interface Options {
  /** 1 for each UTF-16 unit that words are made of. */
  inWords?: Uint8Array;
  /** Write a letter once where the spellings give it twice in a row. */
  single?: boolean;
}

/** Rewrites in one pass from the left, longest match first. What matches nothing passes through. */
export function respeller(spellings: readonly Spelling[], options: Options = {}): (text: string) => string {
  const { inWords = new Uint8Array(0x10000), single = false } = options;
  const roots = buildTrie(spellings);
  const output = new TextBuffer();
  const letterAt = (text: string, index: number) =>
    index >= 0 && index < text.length && inWords[text.charCodeAt(index)] === 1;

  return (text) => {
    let previous = -1;
    for (let index = 0; index < text.length; ) {
      let node = roots[text.charCodeAt(index)];
      let spelling: string | undefined;
      const start = node === undefined || letterAt(text, index - 1) ? 0 : AT_START;
      for (let end = index + 1; node !== undefined; end++) {
        const candidate = node.spellings[start + (letterAt(text, end) ? 0 : AT_END)];
        if (candidate !== undefined) {
          spelling = candidate;
          index = end;
        }
        node = end < text.length ? node.next?.get(text.charCodeAt(end)) : undefined;
      }
      if (spelling === undefined) {
        output.addUnit(text.charCodeAt(index++));
        previous = -1;
        continue;
      }
      const collapses = single && letterAt(text, index - 1);
      for (let at = 0; at < spelling.length; at++) {
        const unit = spelling.charCodeAt(at);
        if (unit !== previous) output.addUnit(unit);
        previous = collapses ? unit : -1;
      }
    }
    return output.take();
  };
}

function buildTrie(spellings: readonly Spelling[]): (Node | undefined)[] {
  const newNode = (): Node => ({ spellings: PLACES.map(() => undefined) });
  const root = newNode();
  for (const { from, to, atStart, atEnd } of spellings) {
    let node = root;
    for (let index = 0; index < from.length; index++) {
      const unit = from.charCodeAt(index);
      node.next ??= new Map();
      if (!node.next.has(unit)) node.next.set(unit, newNode());
      node = node.next.get(unit)!;
    }
    const needed = (atStart ? AT_START : 0) + (atEnd ? AT_END : 0);
    for (const place of PLACES) if ((place & needed) === needed) node.spellings[place] = to;
  }
  return Array.from({ length: 0x10000 }, (_, unit) => root.next?.get(unit));
}
