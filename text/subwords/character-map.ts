// SentencePiece's precompiled normaliser: the size of a trie, a double-array trie (darts-clone) over UTF-8 bytes, and
// the replacements that its values point to, each ended by NUL.

/** Replaces the longest match at each place. An empty map changes nothing. */
export function compileCharacterMap(map: Uint8Array): (text: string) => string {
  if (map.length === 0) return (text) => text;
  const bytes = Buffer.from(map);
  const size = bytes.readUInt32LE(0);
  const units = Uint32Array.from({ length: size / 4 }, (_, index) => bytes.readUInt32LE(4 + 4 * index));
  const replacements = bytes.subarray(4 + size);
  const offsetOf = (unit: number) => (unit >>> 10) << ((unit & 0x200) >>> 6);

  return (text) => {
    const input = Buffer.from(text);
    let [result, copied] = ["", 0];
    for (let start = 0; start < input.length; ) {
      let [node, end, value] = [offsetOf(units[0]!), 0, 0];
      for (let at = start; at < input.length; at++) {
        node ^= input[at]!;
        const unit = units[node];
        if (unit === undefined || (unit & 0x800000ff) !== input[at]) break;
        node ^= offsetOf(unit);
        if (unit & 0x100) [end, value] = [at + 1, units[node]! & 0x7fffffff];
      }
      if (end > 0) {
        result += input.toString("utf8", copied, start);
        result += replacements.toString("utf8", value, replacements.indexOf(0, value));
        copied = end;
      }
      start = Math.max(end, start + 1);
    }
    return result + input.toString("utf8", copied);
  };
}
