/** Sentences laid end to end, and the way between those rows and the padded grid that attention needs. */
export interface Packing {
  sentences: number;
  /** The grid's length: that of the longest sentence. */
  length: number;
  /** Real tokens. Any rows after them are filler, which nothing attends to and no loss counts. */
  tokens: number;
  /** The row at which each sentence starts, and then the number of tokens. */
  starts: Int32Array;
  /** For each row, its piece, its place in its sentence, and its cell in the grid. */
  ids: Int32Array;
  positions: Int32Array;
  cells: Int32Array;
  /** For each cell, its row. Padding points at row 0. */
  rows: Int32Array;
  /** For each cell, what attention adds to its score: 0, or `MASKED` for padding. */
  mask: Float32Array;
}

export const MASKED = -1e30;

/** `rowMultiple` rounds the rows up with filler, so that batches come in few shapes and can share compiled kernels. */
export function pack(sentences: readonly ArrayLike<number>[], rowMultiple = 1): Packing {
  let tokens = 0;
  let length = 0;
  for (const sentence of sentences) {
    tokens += sentence.length;
    length = Math.max(length, sentence.length);
  }
  const rowCount = Math.ceil(tokens / rowMultiple) * rowMultiple;
  const starts = new Int32Array(sentences.length + 1);
  const ids = new Int32Array(rowCount);
  const positions = new Int32Array(rowCount);
  const cells = new Int32Array(rowCount);
  const rows = new Int32Array(sentences.length * length);
  const mask = new Float32Array(rows.length).fill(MASKED);
  let row = 0;
  sentences.forEach((sentence, index) => {
    ids.set(sentence, row);
    for (let position = 0; position < sentence.length; position++, row++) {
      const cell = index * length + position;
      positions[row] = position;
      cells[row] = cell;
      rows[cell] = row;
      mask[cell] = 0;
    }
    starts[index + 1] = row;
  });
  return { sentences: sentences.length, length, tokens, starts, ids, positions, cells, rows, mask };
}
