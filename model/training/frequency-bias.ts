// An LSTM whose output bias starts at zero first saturates its states to learn how frequent each piece is, and takes
// hundreds of updates to recover. So that bias starts from the frequencies.
import { END_ID } from "../../text/subwords/pieces.ts";
import { type Block, readBlock } from "./token-files.ts";

const MOST_BLOCKS = 64;

/** The bias with the lowest smoothed loss, on blocks from all over the data. */
export async function frequencyBias(
  blocks: readonly Block[],
  pieces: number,
  smoothing: number,
): Promise<Float32Array> {
  const stride = Math.ceil(blocks.length / MOST_BLOCKS);
  const counts = new Float32Array(pieces).fill(1);
  for (const block of blocks.filter((_, index) => index % stride === 0)) {
    for (const { target } of await readBlock(block)) {
      for (const id of target) counts[id]!++;
      counts[END_ID]!++;
    }
  }
  const mean = counts.reduce((sum, count) => sum + count) / pieces;
  return counts.map((count) => Math.log(((1 - smoothing) * count) / mean + smoothing));
}
