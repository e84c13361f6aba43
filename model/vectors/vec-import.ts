// The .vec format: perhaps a header with the numbers of rows and dimensions, then a token and its numbers on each line.
import { countOf, formatCount } from "../../datasets/counts.ts";
import type { Input } from "../../datasets/formats/format.ts";
import { faultAt, hasText, readLines } from "../../datasets/formats/text.ts";
import { UserError } from "../../plan/errors.ts";
import { MOST_DIMENSIONS } from "../../plan/steps/vectors.ts";
import { SPACE_MARK } from "../../text/subwords/pieces.ts";
import { saveDescription, saveTable, type Unit } from "./tables.ts";

/** The largest published sets have 2 to 4 million. */
const MOST_ROWS = 10_000_000;

/** Other spaces, such as the no-break one, occur inside tokens. */
const fieldsOf = (line: string) => line.split(/[ \t]+/).filter(Boolean);

class VecParser {
  dimensions?: number;
  /** What the header says. */
  promised?: number;
  line = 0;
  readonly #input: Input;

  constructor(input: Input) {
    this.#input = input;
  }

  parse(text: string): [token: string, vector: Float32Array] | undefined {
    this.line++;
    if (!hasText(text)) return undefined;
    const fields = fieldsOf(text);
    if (this.dimensions === undefined) {
      const isHeader = fields.length === 2 && fields.every((field) => /^\d+$/.test(field));
      this.dimensions = isHeader ? Number(fields[1]) : fields.length - 1;
      if (this.dimensions < 1 || this.dimensions > MOST_DIMENSIONS) {
        this.#refuse(`expected a token and 1 to ${formatCount(MOST_DIMENSIONS)} numbers, with spaces between them.`);
      }
      if (isHeader) {
        this.promised = Number(fields[0]);
        return undefined;
      }
    }
    const numbers = fields.splice(-this.dimensions);
    // GloVe has a few tokens with spaces in them, but a number there means a row that is too long.
    if (fields.length === 0 || (fields.length > 1 && Number.isFinite(Number(fields.at(-1))))) {
      const found = fields.length + numbers.length - 1;
      this.#refuse(`expected a token and ${countOf(this.dimensions, "number")}, but found ${found}. Mend the line.`);
    }
    const vector = new Float32Array(numbers.length);
    for (let place = 0; place < vector.length; place++) {
      vector[place] = Number(numbers[place]);
      if (Number.isFinite(vector[place])) continue;
      this.#refuse(`${JSON.stringify(numbers[place]!.slice(0, 40))} is not a number such as -0.25. Mend the line.`);
    }
    return [fields.join(" "), vector];
  }

  #refuse(problem: string): never {
    throw faultAt(this.#input, this.line, problem);
  }
}

/** Of a token that comes twice, the first vector counts. */
export async function importVecFile(
  input: Input,
  folder: string,
  limit = Infinity,
  onProgress?: (done: number, total?: number) => void,
) {
  if (/\.bin(\.\w+)?$/i.test(input.name)) throw new UserError(`${input.name} is a binary model. Give its .vec file.`);
  const parser = new VecParser(input);
  const tokens = new Set<string>();
  let [repeats, marked] = [0, 0];
  async function* entries() {
    for await (const lines of readLines(input)) {
      for (const line of lines) {
        const entry = parser.parse(line);
        if (Math.min(limit, parser.promised ?? tokens.size) > MOST_ROWS) {
          throw new UserError(`${input.name} has over ${formatCount(MOST_ROWS)} vectors. Read fewer, with "limit".`);
        }
        if (!entry) continue;
        // A copy, since a slice would keep its whole line in memory.
        const token = Buffer.from(entry[0]).toString();
        if (tokens.has(token)) repeats++;
        else {
          tokens.add(token);
          if (token.startsWith(SPACE_MARK)) marked++;
          yield [token, entry[1]] as const;
        }
        if (tokens.size === limit) return;
      }
      onProgress?.(tokens.size, parser.promised && Math.min(limit, parser.promised));
    }
  }
  const vectors = await saveTable(folder, "tokens", entries());
  if (vectors === 0) throw new UserError(`${input.name} has no vectors. Each line needs a token and its numbers.`);
  if (vectors < limit && vectors + repeats < (parser.promised ?? 0)) {
    throw new UserError(
      `${input.name} has ${countOf(vectors + repeats, "vector")}, but its first line promises ` +
        `${formatCount(parser.promised!)}. Copy or download it again, or set "limit" to ${vectors} if you shortened it.`,
    );
  }
  const unit: Unit = marked > vectors / 10 ? "pieces" : "words";
  saveDescription(folder, { unit, dimensions: parser.dimensions! });
  return { vectors, unit, dimensions: parser.dimensions!, repeats };
}
