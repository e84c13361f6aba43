// The unigram model (Kudo 2018), which published models use: a text is cut into the pieces whose scores sum highest.
import { compileCharacterMap } from "./character-map.ts";
import { canBePiece, FIRST_BYTE_ID, SPACE_MARK, UNKNOWN_ID } from "./pieces.ts";
import type { SkipMerge, Speller } from "./spellers.ts";

export interface Unigram {
  /** Log-probabilities. A piece that has an id but no score is never used, and one without an id reads as unknown. */
  scores: ReadonlyMap<string, number>;
  /** See character-map.ts. */
  characterMap: Uint8Array;
  /** Otherwise a run of characters without pieces is one unknown mark. */
  spellsInBytes: boolean;
}

/** How far below the rarest piece SentencePiece scores a character that has none. */
const UNKNOWN_PENALTY = 10;
const NO_PIECE = -1;

interface Node {
  /** By UTF-16 unit. */
  next?: Map<number, Node>;
  id: number;
  score: number;
}

export function lowestScoreOf({ scores }: Unigram): number {
  let lowest = 0;
  for (const score of scores.values()) lowest = Math.min(lowest, score);
  return lowest;
}

export class UnigramSpeller implements Speller {
  readonly #ids: ReadonlyMap<string, number>;
  readonly #model: Unigram;
  readonly #unknownScore: number;
  readonly #mapCharacters: (text: string) => string;
  /** Made on first use, as decoding and saving need none. */
  #trie?: Node;

  constructor(ids: ReadonlyMap<string, number>, model: Unigram) {
    this.#ids = ids;
    this.#model = model;
    this.#unknownScore = Math.fround(lowestScoreOf(model) - UNKNOWN_PENALTY);
    this.#mapCharacters = compileCharacterMap(model.characterMap);
  }

  normalize(text: string): string {
    return this.#mapCharacters(text).replace(/ +/g, " ").replace(/ $/, "");
  }

  /** `text` may hold spaces. `skip` is asked about each piece of several characters. */
  append(text: string, afterSpace: boolean, ids: number[], skip?: SkipMerge): void {
    const spelt = this.normalize(afterSpace ? ` ${text}` : text).replaceAll(" ", SPACE_MARK);
    const { starts, pieces } = this.#bestPaths(spelt, skip);
    const ends: number[] = [];
    for (let end = spelt.length; end > 0; end = starts[end]!) ends.push(end);
    for (const end of ends.reverse()) {
      const start = starts[end]!;
      if (pieces[end] !== NO_PIECE) ids.push(pieces[end]!);
      else if (this.#model.spellsInBytes) {
        for (const byte of Buffer.from(spelt.slice(start, end))) ids.push(FIRST_BYTE_ID + byte);
      } else if (pieces[start] !== NO_PIECE) ids.push(UNKNOWN_ID);
    }
  }

  lacks(character: string): boolean {
    return canBePiece(character) && !(this.#model.scores.has(character) && this.#ids.has(character));
  }

  /** The last piece of the best path to each place. Sums are rounded as SentencePiece's are, since that breaks ties. */
  #bestPaths(text: string, skip?: SkipMerge) {
    this.#trie ??= this.#buildTrie();
    const totals = new Float32Array(text.length + 1).fill(-Infinity, 1);
    const [starts, pieces] = [new Int32Array(text.length + 1), new Int32Array(text.length + 1)];
    function offer(start: number, end: number, id: number, total: number): void {
      if (total <= totals[end]!) return;
      totals[end] = total;
      starts[end] = start;
      pieces[end] = id;
    }
    for (let start = 0, second = 0; start < text.length; start = second) {
      second += text.codePointAt(start)! > 0xffff ? 2 : 1;
      let hasCharacter = false;
      let node: Node | undefined = this.#trie;
      for (let end = start + 1; node && end <= text.length; end++) {
        node = node.next?.get(text.charCodeAt(end - 1));
        if (!node || node.id === NO_PIECE || (end > second && skip?.(node.id))) continue;
        hasCharacter ||= end === second;
        offer(start, end, node.id, totals[start]! + node.score);
      }
      if (!hasCharacter) offer(start, second, NO_PIECE, Math.fround(totals[start]! + this.#unknownScore));
    }
    return { starts, pieces };
  }

  #buildTrie(): Node {
    const root: Node = { id: NO_PIECE, score: 0 };
    for (const [piece, score] of this.#model.scores) {
      let node = root;
      for (let index = 0; index < piece.length; index++) {
        const unit = piece.charCodeAt(index);
        node.next ??= new Map();
        if (!node.next.has(unit)) node.next.set(unit, { id: NO_PIECE, score: 0 });
        node = node.next.get(unit)!;
      }
      node.id = this.#ids.get(piece) ?? UNKNOWN_ID;
      node.score = score;
    }
    return root;
  }
}
