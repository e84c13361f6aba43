import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { translateInput } from "../../cli/translate-input.ts";

const echo = { candidates: async (texts) => texts.map((text) => [{ text, score: -1 }]), free() {} };

async function filter(chunks, search = {}) {
  const written = [];
  vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from(chunks.map((chunk) => Buffer.from(chunk))));
  vi.spyOn(process.stdout, "write").mockImplementation((text) => written.push(text));
  await translateInput(echo, { search }).finally(() => vi.restoreAllMocks());
  return written.join("");
}

test.each([
  ["a mark and CRLF", "\uFEFFdéjà\r\n\r\nvu\r\n"],
  ["no final line feed", "déjà\n\nvu"],
  ["joined files", "\uFEFFdéjà\n\n\uFEFFvu\n"],
  ["UTF-16", Buffer.from("\uFEFFdéjà\r\n\r\nvu", "utf16le")],
])("input is read as people save it: %s", async (_, content) => {
  expect(await filter([content])).toBe("déjà\n\nvu\n");
});

test("lines are split at LF alone, however the input is cut into chunks", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "ک", "\n", "\u2028", "\u0085") });
  await fc.assert(
    fc.asyncProperty(text, fc.nat(30), async (text, cut) => {
      const bytes = Buffer.from(`${text}\n`);
      expect(await filter([bytes.subarray(0, cut), bytes.subarray(cut)])).toBe(`${text}\n`);
    }),
  );
});

test.each([
  [Buffer.from("oui\ndéjà\n", "latin1"), "standard input, line 2: this is not UTF-8"],
  ["oui\rnon\r", "CR alone"],
  ["a".repeat(1_000_001), "longer than 1 MB"],
])("what would be mistranslated is refused, case %#", (content, message) =>
  expect(filter([content])).rejects.toThrow(message),
);

test("an n-best line has three columns, even if the translation holds a tab", async () => {
  expect(await filter(["a\tb\n"], { nBest: 1 })).toBe("1\t-1.0000\ta b\n");
});
