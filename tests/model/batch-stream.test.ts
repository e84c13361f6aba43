import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { BatchStream } from "../../model/training/batch-stream.ts";
import { MixedStream } from "../../model/training/mixed-stream.ts";
import { listBlocks, TokenFile, tokenFileName } from "../../model/training/token-files.ts";
import { trainingSchema } from "../../plan/training.ts";
import { learnTokenizer } from "../../text/subwords/learn.ts";
import { countWords } from "../../text/subwords/words.ts";
import { temporaryFolder } from "../support/step.ts";
import { example } from "../support/tiny-model.ts";

function writeTokenFile(path, examples) {
  const file = new TokenFile();
  for (const pair of examples) file.add(pair);
  file.write(path);
}

async function storedBlocks(fileSizes) {
  const folder = temporaryFolder();
  let next = 0;
  for (const [index, size] of fileSizes.entries()) {
    const numbered = () => example(Array(1 + (next % 7)).fill(next), Array(1 + (next % 5)).fill(next++));
    writeTokenFile(join(folder, tokenFileName(index)), Array.from({ length: size }, numbered));
  }
  return { blocks: await listBlocks(folder), rows: next };
}

const numbersOf = (batch) => batch.map(({ source }) => source[0]);

test("an epoch holds each pair once, within the token limit, and a stream goes on from any position", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer({ min: 1, max: 2500 }), { minLength: 1, maxLength: 3 }),
      fc.record({
        batchTokens: fc.integer({ min: 100, max: 900 }),
        seed: fc.nat(),
        windowBlocks: fc.constantFrom(1, 2, 9),
      }),
      fc.nat(),
      async (fileSizes, options, stop) => {
        const { blocks, rows } = await storedBlocks(fileSizes);
        const stream = new BatchStream(blocks, options);
        const epoch = [];
        while (stream.position.epoch === 0) epoch.push({ position: stream.position, batch: await stream.next() });

        const pairs = epoch.flatMap(({ batch }) => batch);
        expect(numbersOf(pairs).sort((a, b) => a - b)).toEqual(Array.from({ length: rows }, (_, row) => row));
        expect(
          pairs.every(({ source, target }) => source[0] === target[0] && target.length === 1 + (source[0] % 5)),
        ).toBe(true);
        for (const side of ["source", "target"]) {
          const sizes = epoch.map(({ batch }) => batch.reduce((sum, pair) => sum + pair[side].length + 1, 0));
          expect(Math.max(...sizes)).toBeLessThanOrEqual(options.batchTokens);
        }
        const { position, batch } = epoch[stop % epoch.length];
        expect(numbersOf(await new BatchStream(blocks, options, position).next())).toEqual(numbersOf(batch));
      },
    ),
    { numRuns: 15 },
  ));

test("each epoch groups the pairs anew", async () => {
  const { blocks } = await storedBlocks([2000]);
  const options = { batchTokens: 200, seed: 1 };
  const firstOf = (epoch) => new BatchStream(blocks, options, { epoch, window: 0, batch: 0 }).next();
  expect(numbersOf(await firstOf(1))).not.toEqual(numbersOf(await firstOf(0)));
});

async function copiesOf(pair, count) {
  const folder = temporaryFolder();
  writeTokenFile(join(folder, tokenFileName(0)), Array(count).fill(pair));
  return listBlocks(folder);
}

test("mixed corpora share each batch by weight, whatever their sizes", async () => {
  const corpora = [
    { blocks: await copiesOf(example([3], [3]), 300), weight: 3 },
    { blocks: await copiesOf(example([4], [4]), 5000), weight: 1 },
  ];
  const stream = new MixedStream({ corpora }, trainingSchema.parse({ batchTokens: 400 }), []);
  expect(numbersOf(await stream.next())).toEqual([...Array(150).fill(3), ...Array(50).fill(4)]);
});

test("BPE-dropout segments the same text in many ways, on the side that it is set for", async () => {
  const text = "translation without translators";
  const tokenizer = learnTokenizer([{ words: countWords([text, text]) }], 400);
  const ids = tokenizer.encode(text);
  const corpora = [{ blocks: await copiesOf(example(ids, ids), 30), weight: 1 }];
  const training = trainingSchema.parse({ subwordDropout: { source: 0.2 } });
  const batch = await new MixedStream(
    { corpora, vocabulary: { source: tokenizer, target: tokenizer } },
    training,
    [],
  ).next();
  const variants = (side) => new Set(batch.map((pair) => pair[side].join())).size;
  expect(new Set(batch.map(({ source }) => tokenizer.decode(source)))).toEqual(new Set([text]));
  expect([variants("source") > 10, variants("target")]).toEqual([true, 1]);
});
