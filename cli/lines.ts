/** Splits text at LF alone, and gives each line as soon as it is whole, in groups of at most `size`. */
export async function* lineGroups(chunks: AsyncIterable<string>, size: number): AsyncGenerator<string[]> {
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    for (let start = 0; start < lines.length; start += size) yield lines.slice(start, start + size);
  }
  if (unfinished !== "") yield [unfinished];
}
