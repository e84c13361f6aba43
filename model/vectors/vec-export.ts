import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { type Table, withVectors } from "./tables.ts";

/** Other tools would read these as the end of a token or a line. */
const canBeWritten = (token: string) => !/[ \t\r\n\v\f\0]/.test(token);

const CHARACTERS_AT_ONCE = 2 ** 16;

function* vecText(header: string, tokens: Table): Generator<string> {
  let text = header;
  for (const [index, token] of tokens.keys.entries()) {
    // Nine digits give every float back exactly.
    if (canBeWritten(token))
      text += `${token} ${Array.from(tokens.at(index), (value) => value.toPrecision(9)).join(" ")}\n`;
    if (text.length < CHARACTERS_AT_ONCE) continue;
    yield text;
    text = "";
  }
  yield text;
}

/** The file appears whole, or not at all. */
export function exportVecFile(folder: string, path: string) {
  return withVectors(folder, async ({ description: { dimensions }, tokens }) => {
    const vectors = tokens.keys.filter(canBeWritten).length;
    const draft = join(dirname(path), `.${basename(path)}.${process.pid}`);
    const packer = /\.gz$/i.test(path) ? createGzip() : new PassThrough();
    await mkdir(dirname(path), { recursive: true });
    try {
      await pipeline(vecText(`${vectors} ${dimensions}\n`, tokens), packer, createWriteStream(draft));
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
    return { vectors, dimensions, leftOut: tokens.keys.length - vectors };
  });
}
