import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { openInput } from "../../../datasets/formats/archives.ts";
import { readFiles, readPairs, store } from "../../support/files.ts";

// "un\ndeux\n", as each program packs it.
const packed = {
  gz: gzipSync("un\ndeux\n"),
  xz: Buffer.from("/Td6WFoAAATm1rRGAgAhARYAAAB0L+WjAQAHdW4KZGV1eAoA6h7kFsnNCkoAASAIuxnZux+2830BAAAAAARZWg==", "base64"),
  zst: Buffer.from("KLUv/QRYQQAAdW4KZGV1eAoQfop4", "base64"),
  bz2: Buffer.from("QlpoOTFBWSZTWbCiecgAAALBgAAQBgECQCAAMMAIPRqRIieLuSKcKEhYUTzkAA==", "base64"),
};

const zip = (members, level = 6) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(members).map(([name, text]) => [name, strToU8(text)])), { level }),
  );

test.each(Object.entries(packed))("two .%s files are read side by side, each of two streams", async (ending, bytes) => {
  const twice = Buffer.concat([bytes, bytes]);
  const pairs = await readPairs({ [`t.fr.${ending}`]: twice, [`t.en.${ending}`]: twice });
  expect(pairs).toEqual(["un", "deux", "un", "deux"].map((word) => [word, word]));
});

test.each(Object.entries(packed))("a .%s file is refused wherever it is cut", async (ending, bytes) => {
  for (let length = 1; length < bytes.length; length += 3) {
    const attempt = readPairs({ [`t.fr.${ending}`]: bytes.subarray(0, length), "t.en": "one\ntwo\n" });
    await expect(attempt, `cut at ${length}`).rejects.toThrow(/^t.fr.\w+, after \d+ unpacked bytes: .*cut short/);
  }
});

test("a zip holds pairs of files and tables, among other things", async () => {
  const members = {
    README: "x",
    "T.en-fr.en": "one\n",
    "T.en-fr.fr": "un\n",
    "T.en-fr.xml": "<cesAlign/>",
    "__MACOSX/._a.csv": "x",
    "a.csv": "fr,en\ndeux,two\n",
    "story.txt": "x",
  };
  const notes = [];
  expect(await readFiles({ "c.zip": zip(members) }, {}, notes)).toMatchObject([
    { source: "un", target: "one", origin: "c.zip/T.en-fr.fr:1" },
    { source: "deux", target: "two", origin: "c.zip/a.csv:2" },
  ]);
  expect(notes).toEqual([expect.stringMatching(/^passed over "c.zip\/story.txt":/)]);
});

test("a zip that is cut or changed is refused", async () => {
  const whole = zip({ "a.csv": "fr,en\ndeux,two\n" }, 0);
  await expect(readPairs({ "c.zip": whole.subarray(0, -5) })).rejects.toThrow(/c.zip, at its end .*cut short/);
  whole.write("t", whole.indexOf("deux"));
  await expect(readPairs({ "c.zip": whole })).rejects.toThrow(/c.zip\/a.csv.*checksum/);
});

test("an archive that unpacks without end is refused", async () => {
  const endless = Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(1_000_000, "a"), { level: 9 })));
  const input = await openInput(store({ "t.gz": endless })[0]);
  const drain = async () => {
    for await (const _ of input.bytes());
  };
  await expect(drain()).rejects.toThrow(/t.gz unpacks to more than 200 times/);

  const lying = zip({ "a.csv": "fr,en\n" });
  lying.writeUInt32LE(2_000_000_000, lying.indexOf("PK\x01\x02") + 24);
  await expect(readPairs({ "c.zip": lying })).rejects.toThrow(/c.zip unpacks to more than/);
});
