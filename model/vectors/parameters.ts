// What skip-gram learns. A token's vector is the mean of its parts: a row of its own, and one for each of its n-grams.
import { seededRandom } from "../../tensor/random.ts";
import { Rows } from "./rows.ts";
import { ngramsOf, respell, vectorFor } from "./spelling.ts";
import { type Description, type OpenVectors, saveDescription, saveTable, type Table } from "./tables.ts";

/** As many as fastText has buckets. The commonest tokens' n-grams come first. */
const MOST_NGRAMS = 2_000_000;

/** The rows are: the tokens' own, the n-grams', the tokens' as contexts, and three to work in. */
export class Parameters {
  readonly rows: Rows;
  readonly firstContext: number;
  readonly firstSpare: number;
  readonly #description: Description;
  readonly #tokens: readonly string[];
  readonly #ngramRows = new Map<string, number>();
  /** The parts of token t are from `#starts[t]` up to the next token's. */
  readonly #parts: Int32Array;
  readonly #starts: Int32Array;

  constructor(tokens: readonly string[], description: Description) {
    const { unit, ngrams, dimensions } = description;
    this.#description = description;
    this.#tokens = tokens;
    this.#starts = new Int32Array(tokens.length + 1);
    const parts: number[] = [];
    const rowOf = this.#ngramRows;
    for (const [index, token] of tokens.entries()) {
      parts.push(index);
      for (const ngram of ngrams ? ngramsOf(token, unit, ngrams) : []) {
        if (!rowOf.has(ngram) && rowOf.size < MOST_NGRAMS) rowOf.set(ngram, tokens.length + rowOf.size);
        if (rowOf.has(ngram)) parts.push(rowOf.get(ngram)!);
      }
      this.#starts[index + 1] = parts.length;
    }
    this.#parts = Int32Array.from(parts);
    this.firstContext = tokens.length + rowOf.size;
    this.firstSpare = this.firstContext + tokens.length;
    this.rows = new Rows(this.firstSpare + 3, dimensions);
  }

  get ngrams(): number {
    return this.#ngramRows.size;
  }

  /** Adds `scale` times a token's vector to a row. */
  addVectorTo(row: number, token: number, scale: number): void {
    const start = this.#starts[token]!;
    const end = this.#starts[token + 1]!;
    for (let part = start; part < end; part++) this.rows.add(row, this.#parts[part]!, scale / (end - start));
  }

  /** Adds a row to each part, and so to the token's vector. */
  move(token: number, by: number): void {
    for (let part = this.#starts[token]!; part < this.#starts[token + 1]!; part++) {
      this.rows.add(this.#parts[part]!, by, 1);
    }
  }

  randomize(seed: number): void {
    const random = seededRandom(seed);
    const { dimensions } = this.rows;
    for (let index = 0; index < this.firstContext; index++) {
      const row = this.rows.row(index);
      for (let place = 0; place < dimensions; place++) row[place] = (random(2 ** 24) / 2 ** 23 - 1) / dimensions;
    }
  }

  /** Gives every token the vector that `earlier` has for it, and returns how many had one. */
  continueFrom(earlier: OpenVectors): number {
    const { rows, firstSpare: spare } = this;
    const { unit } = this.#description;
    for (const [ngram, row] of this.#ngramRows) rows.row(row).set(earlier.ngrams.get(ngram) ?? []);
    let found = 0;
    for (const [index, token] of this.#tokens.entries()) {
      const key = respell(token, unit, earlier.description.unit);
      if (key !== undefined) rows.row(this.firstContext + index).set(earlier.contexts.get(key) ?? []);
      const wanted = vectorFor(earlier, token, unit);
      if (!wanted) continue;
      found++;
      // Its own row makes up whatever its n-grams lack.
      rows.row(spare).set(wanted);
      this.addVectorTo(spare, index, -1);
      rows.add(index, spare, this.#starts[index + 1]! - this.#starts[index]!);
    }
    return found;
  }

  /** What `earlier` has and the text lacked is kept as it was. Returns the number of such tokens. */
  async save(folder: string, earlier?: OpenVectors): Promise<number> {
    const { rows, firstContext, firstSpare: spare } = this;
    const { unit, ngrams } = this.#description;
    const indices = new Map(this.#tokens.map((token, index) => [token, index]));
    const alike = earlier?.description.unit === unit ? earlier : undefined;
    const vectorOf = (token: number) => {
      rows.clear(spare);
      this.addVectorTo(spare, token, 1);
      return rows.row(spare);
    };
    const contextOf = (token: number) => rows.row(firstContext + token);
    const total = await saveTable(folder, "tokens", merged(indices, vectorOf, alike?.tokens));
    await saveTable(folder, "contexts", merged(indices, contextOf, alike?.contexts));
    const ngramOf = (row: number) => rows.row(row);
    if (ngrams) await saveTable(folder, "ngrams", merged(this.#ngramRows, ngramOf, earlier?.ngrams));
    const carried = total - indices.size;
    saveDescription(folder, { ...this.#description, carried });
    return carried;
  }
}

function* merged(own: Map<string, number>, vectorOf: (index: number) => Float32Array, earlier?: Table) {
  for (const [key, index] of own) yield [key, vectorOf(index)] as const;
  for (const [index, key] of earlier?.keys.entries() ?? []) if (!own.has(key)) yield [key, earlier!.at(index)] as const;
}
