import { readAllRows } from "../../datasets/corpus.ts";
import type { ModelDescription } from "../../model/saved-model.ts";
import { addNoise } from "../../model/training/noise.ts";
import { listBlocks, readBlock } from "../../model/training/token-files.ts";
import type { DevPair } from "../../model/training/validation.ts";
import { preparePair } from "../../model/translating/prepare.ts";
import { UserError } from "../../plan/errors.ts";
import type { Noise } from "../../plan/noise.ts";
import { seededRandom } from "../../tensor/random.ts";

/** With `noise`, the folders hold annotated text, which gets the same noise at every validation. */
export async function readDevSet(folders: string[], model: ModelDescription, noise?: Noise): Promise<DevPair[]> {
  if (noise) {
    const blocks = (await Promise.all(folders.map(listBlocks))).flat();
    const random = seededRandom(0);
    return (await Promise.all(blocks.map(readBlock))).flat().map((sentence) => ({
      source: Array.from(addNoise(sentence, noise, random).source),
      target: model.vocabulary.target.decode(sentence.target),
    }));
  }
  const rows = await readAllRows(folders, ["source", "originalSource", "originalTarget"]);
  if (rows.length === 0) throw new UserError('the dev set is empty. Give split() a "dev" of at least one pair.');
  return rows.map(preparePair(model));
}
