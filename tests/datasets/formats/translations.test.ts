import { expect, test } from "vitest";
import { sameLanguage } from "../../../datasets/formats/language.ts";
import { readFiles, readPairs } from "../../support/files.ts";

const variant = (language, text) => `<tuv xml:lang="${language}"><seg>${text}</seg></tuv>`;
const memory = (...units) =>
  `<tmx version="1.4"><body>${units.map((unit) => `<tu>${unit}</tu>`).join("\n")}</body></tmx>`;

test.each([
  ["en-US", "en", undefined, true],
  ["ENG", "en", undefined, true],
  [" English ", "en", undefined, true],
  ["हिन्दी", "hi", undefined, true],
  ["de", "de-CH", "fr", true],
  ["de-DE", "de", "de-CH", true],
  ["de_ch", "de-CH", "de", true],
  ["de-CH", "de", "de-CH", false],
  ["de", "de-CH", "de", false],
  ["de-AT", "de-CH", undefined, false],
  ["zh-TW", "zh-Hans", undefined, false],
  ["end", "en", undefined, false],
])("%s as %s beside %s is %s", (label, code, other, expected) => {
  expect(sameLanguage(label, code, other)).toBe(expected);
});

test("TMX loses its inline codes and indentation, and no unit", async () => {
  const coded =
    '\n   Un <bpt i="1">&lt;b></bpt><hi>mot</hi><ept i="1">&lt;/b></ept> &amp;<ph type="lb"/><![CDATA[<x>]]>\n';
  const file = memory(
    variant("EN-us", "A word") + variant("fr", coded),
    variant("en", "Alone") + variant("de", "Allein"),
  );
  expect(await readPairs({ "t.xml": file })).toEqual([
    ["Un mot & <x>", "A word"],
    ["", "Alone"],
  ]);
});

test("XLIFF 1.2 is read by segment, without suggestions", async () => {
  const mark = (id, text) => `<mrk mtype="seg" mid="${id}">${text}</mrk>`;
  const file = `<xliff version="1.2"><file original="app" source-language="en" target-language="fr-FR"><body><group>
    <trans-unit id="a"><source>Yes. No.</source><seg-source>${mark(1, "Yes.")} ${mark(2, "No.")}</seg-source>
      <target>${mark(2, "Non.")} ${mark(1, '<g id="1">Oui</g><x id="2"/>.')}</target></trans-unit>
    <trans-unit id="b"><source>New</source><alt-trans><target>Neuf</target></alt-trans></trans-unit>
  </group></body></file></xliff>`;
  expect(await readFiles({ "t.xlf": file })).toMatchObject([
    { source: "Oui.", target: "Yes.", document: "app", origin: "t.xlf:1#a" },
    { source: "Non.", target: "No." },
    { source: "", target: "New" },
  ]);
});

test("XLIFF 2", async () => {
  const file = `<xliff version="2.0" srcLang="fr" trgLang="en"><file id="f"><unit id="u">
    <segment><source><pc id="1">Oui</pc><ph id="2"/></source><target>Yes</target></segment>
    <ignorable><source> </source></ignorable></unit></file></xliff>`;
  expect(await readPairs({ "t.xliff": file })).toEqual([["Oui", "Yes"]]);
});

const unit = (text) => memory(variant("fr", text) + variant("en", "x"));

test.each([
  ["other languages", memory(variant("de", "a") + variant("es", "b")), /languages are "de", "es"/],
  ["one language", memory(variant("de", "a") + variant("en", "b")), /no translations .* has "de"/],
  ["a cut", unit("a").slice(0, -9), /t.tmx, line 1, column \d+: .*cut short/],
  ["a bare ampersand", unit("a & b; c"), /line 1, column \d+: .*"&amp;"/],
  ["an entity", `<!DOCTYPE tmx [<!ENTITY e "text">]>${unit("&e;")}`, /never expanded/],
  ["an outside entity", `<!DOCTYPE tmx [<!ENTITY e SYSTEM "other.txt">]>${unit("&e;")}`, /never expanded/],
  ["deep nesting", unit("<hi>".repeat(101)), /more than 100 deep/],
  ["an endless text", unit("a".repeat(1_000_001)), /more than 1 MB/],
])("TMX with %s is refused", async (_, content, message) => {
  await expect(readPairs({ "t.tmx": content })).rejects.toThrow(message);
});

test("verses are merged on both sides wherever either has a range", async () => {
  const vref = "MAT 1:1\nMAT 1:2\nMAT 1:3\nMAT 1:4\nMRK 1:1\n";
  const files = { "fra.txt": "a\n<range>\nc\n\n\n", "eng.txt": "A\nB\n<range>\n\nE\n", "vref.txt": vref };
  expect(await readFiles(files)).toMatchObject([
    { source: "a c", target: "A B", origin: "fra.txt:MAT 1:1-3", document: "MAT" },
    { source: "", target: "E", origin: "fra.txt:MRK 1:1", document: "MRK" },
  ]);
  await expect(readFiles({ ...files, "fra.txt": "a\n" })).rejects.toThrow(/fra.txt has 1 line, eng.txt has 5/);
});

test("without vref.txt, verse files are known by their length", async () => {
  const rest = "\n".repeat(41_898);
  expect(await readPairs({ "fra.txt": `a\n<range>${rest}`, "eng.txt": `A\nB${rest}` })).toEqual([["a", "A B"]]);
});
