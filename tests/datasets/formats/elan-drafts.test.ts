import fc from "fast-check";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { openInput } from "../../../datasets/formats/archives.ts";
import { readElan } from "../../../datasets/formats/fieldwork/elan.ts";
import { formatOf } from "../../../datasets/formats/registry.ts";
import { childrenNamed } from "../../../datasets/formats/xml.ts";
import { draftsFolder } from "../../support/drafts.ts";
import { eaf, gawarbatiTiers } from "../../support/elan.ts";

beforeEach(() => void vi.spyOn(console, "error").mockImplementation(() => {}));

const timed = (texts, first = 0) =>
  texts.map((text, index) => [first + 1000 * index, first + 1000 * index + 900, text]);

const storyOf = (sources, targets) =>
  eaf([
    { name: "tx@A", timed: timed(sources) },
    { name: "ft@A", parent: "tx@A", under: targets },
  ]);

const story = storyOf(["un", "deux", "trois", "quatre"], ["one", "two", "", null]);
const [original, copy] = ["story.eaf", "story.drafts.eaf"];

const open = (folder, name = copy) => openInput({ name, path: folder.at(name) });

async function draftsIn(folder, name) {
  const { drafts } = await readElan(await open(folder, name));
  const texts = ({ annotations }) => annotations.map(({ text, parent }) => `${parent.text}>${text}`);
  return Object.fromEntries(drafts.map((tier) => [tier.name, texts(tier)]));
}

async function drafted(files = { [original]: story }, options) {
  const folder = draftsFolder(files, options);
  expect((await folder.draft()).failures).toEqual([]);
  return folder;
}

describe("writing", () => {
  test("each speaker gets a tier for what nobody has translated, and the corpus stays as it was", async () => {
    const file = eaf([
      ...gawarbatiTiers("A", [
        ["un", "one"],
        ["deux", ""],
        ["", null],
      ]),
      ...gawarbatiTiers("B", [["trois", null]], 9000).slice(0, 2),
    ]);
    const folder = draftsFolder({ [original]: file }, { source: "gwt" });
    const [rows, digests] = [await folder.rows(), await folder.digests()];
    expect((await folder.draft()).drafts).toMatchObject([
      { confidence: 0.2, speaker: "B", start: 9000, source: "trois", draft: "TROIS" },
      { confidence: 0.25, speaker: "A", start: 2000, source: "deux", draft: "DEUX" },
    ]);
    expect(await draftsIn(folder)).toEqual({
      "machine-draft-en@A": ["deux>DEUX"],
      "machine-confidence-en@A": ["DEUX>0.25"],
      "machine-draft-en@B": ["trois>TROIS"],
      "machine-confidence-en@B": ["TROIS>0.20"],
    });
    expect(folder.text(original)).toBe(file);
    expect(await folder.rows()).toEqual(rows);
    expect(await folder.digests()).toEqual(digests);
  });

  test.each([
    [
      "words under an empty utterance",
      [
        { name: "ref", timed: timed(["", ""]) },
        {
          name: "words",
          parent: "ref",
          under: [
            ["a", "b"],
            ["c", "d"],
          ],
        },
        { name: "ft", parent: "ref", under: ["x", null] },
      ],
      {},
      { "machine-draft-en": [">C D"] },
    ],
    [
      "an independent translation tier",
      [
        { name: "tx", timed: timed(["a", "b"]) },
        { name: "ft", timed: [[10, 880, "x"]] },
      ],
      {},
      { "machine-draft-en": ["b>B"] },
    ],
    [
      "a model that translates into the recorded language",
      [
        { name: "tx", timed: timed(["a", ""]) },
        { name: "ft-en", parent: "tx", under: ["x", "y"] },
      ],
      { source: "en", target: "gwt" },
      { "machine-draft-gwt": ["y>Y"] },
    ],
    [
      "a tier that has the drafts' name",
      [
        { name: "tx", timed: timed(["a"]) },
        { name: "machine-draft-en", parent: "tx", under: [null] },
      ],
      {},
      { "machine-draft-en-2": ["a>A"] },
    ],
  ])("%s", async (_, tiers, languages, expected) => {
    expect(await draftsIn(await drafted({ [original]: eaf(tiers) }, languages))).toMatchObject(expected);
  });

  const headers = [
    "",
    '<HEADER TIME_UNITS="milliseconds" />',
    "<HEADER><!-- 😀 </HEADER> --></HEADER>",
    `<HEADER>\n <MEDIA_DESCRIPTOR MEDIA_URL='a.wav'/>\n <PROPERTY NAME="lastUsedAnnotationId">70</PROPERTY>\n</HEADER>`,
  ];
  const tails = ["", '<LOCALE LANGUAGE_CODE="en"/><CONSTRAINT STEREOTYPE="Symbolic_Association"/>', "<LOCALE/>"];
  const encodings = {
    utf8: (text) => Buffer.from(text),
    marked: (text) => Buffer.from(`\uFEFF${text}`),
    little: (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    big: (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  };

  test("however the file was saved and whatever the model writes, bytes are only added, in the schema's order", () => {
    const draft = fc.string({
      unit: fc.constantFrom("a", "😀", "<", "&", "]]>", '"', "\0", "\uFFFF", "\ud800", "\r", "$&"),
    });
    const pick = (list) => fc.constantFrom(...list);
    const forms = [pick(headers), pick(tails), pick(Object.values(encodings)), pick(["\n", "\r\n", ""]), draft];
    const property = fc.asyncProperty(...forms, async (header, tail, encode, newline, text) => {
      const file = storyOf(["un 😀", "deux"], ["one", null])
        .replace("<TIME_ORDER>", `${header}\n$&`)
        .replace("</ANNOTATION_DOCUMENT>", `${tail}<CONTROLLED_VOCABULARY CV_ID="c"/>$&`)
        .replaceAll("\n", newline);
      const folder = await drafted({ [original]: encode(file) }, { translate: () => text });
      const written = folder.bytes(copy);
      let at = 0;
      for (const byte of encode(file.replace(">70<", ">72<").replace(" />", " >"))) {
        at = written.indexOf(byte, at) + 1;
        if (at === 0) expect.fail("a byte of the original is missing");
      }
      expect(written.subarray(0, 8)).toEqual(encode(file).subarray(0, 8));
      if (newline === "\r\n" && encode === encodings.utf8) expect(written.toString()).not.toMatch(/[^\r]\n/);

      const { document, drafts } = await readElan(await open(folder));
      const sections = document.children.flatMap(({ name }) => name ?? []).join(" ");
      expect(sections).toMatch(
        /^HEADER TIME_ORDER (TIER ){4}(LINGUISTIC_TYPE ){3}(LOCALE )?CONSTRAINT CONTROLLED_\w+$/,
      );
      expect(childrenNamed(childrenNamed(document, "HEADER")[0], "PROPERTY").length).toBeGreaterThan(0);
      const kept = text
        .toWellFormed()
        .replace(/[\0\uFFFF\r]+/g, " ")
        .trim();
      expect(drafts[0].annotations).toMatchObject([{ text: kept, place: header.includes("70") ? "#a71" : "#a1" }]);
      expect(await folder.pairs()).toEqual(["un 😀=one", "deux="]);
    });
    return fc.assert(property, { numRuns: 40 });
  });

  test("a file that declares another encoding gets only ASCII", async () => {
    const folder = await drafted({ [original]: story.replace("UTF-8", "ISO-8859-1") }, { translate: () => "é😀" });
    expect(folder.text(copy)).toContain(">&#233;&#128512;<");
  });

  test("a second run overwrites nothing, and drafts only what is new", async () => {
    const folder = await drafted();
    folder.edit(copy, (text) => text.replace(">two<", ">2<"));
    const edited = folder.text(copy);
    expect((await folder.draft([original, copy])).failures.join()).toMatch(/never overwritten.*has drafts already/);
    expect((await folder.draft([original], { output: original })).failures.join()).toMatch("never overwritten");
    folder.write({ "new.eaf": storyOf(["cinq"], [null]), "done.eaf": storyOf(["six"], ["six"]), "cut.eaf": "<A" });
    expect((await folder.draft()).failures).toEqual([expect.stringContaining("cut.eaf")]);
    expect(folder.names()).toEqual(["cut.eaf", "done.eaf", "new.drafts.eaf", "new.eaf", copy, original]);
    expect([folder.text(original), folder.text(copy)]).toEqual([story, edited]);
  });
});

const retype = (from, to) => (text) => text.replace(`<ANNOTATION_VALUE>${from}<`, `<ANNOTATION_VALUE>${to}<`);
const remove = (id) => (text) => text.replace(new RegExp(`<ANNOTATION><\\w+ ANNOTATION_ID="${id}".*\n`, "g"), "");
const shift = (from, to) => (text) => text.replace(`TIME_VALUE="${from}"`, `TIME_VALUE="${to}"`);
const both = (first, second) => (text) => second(first(text));
const translateLast = (id, value) => (text) =>
  text.replace(
    /TIER_ID="ft@A".*\n/,
    `$&<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="${id}" ANNOTATION_REF="tx@A.3"><ANNOTATION_VALUE>${value}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>\n`,
  );
const transcribe = (start, value) => (text) =>
  text
    .replace(
      "<TIME_ORDER>",
      `$&<TIME_SLOT TIME_SLOT_ID="s" TIME_VALUE="${start}"/><TIME_SLOT TIME_SLOT_ID="e" TIME_VALUE="${start + 900}"/>`,
    )
    .replace(
      /TIER_ID="tx@A".*\n/,
      `$&<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a99" TIME_SLOT_REF1="s" TIME_SLOT_REF2="e"><ANNOTATION_VALUE>${value}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>\n`,
    );

async function edited(inOriginal, inCopy) {
  const folder = await drafted();
  if (inOriginal) folder.edit(original, inOriginal);
  if (inCopy) folder.edit(copy, inCopy);
  return folder;
}

describe("reading again", () => {
  const untouched = "un=one deux=two trois= quatre=";

  test.each([
    ["a new translation", translateLast("a9", "four"), null, "un=one deux=two trois= quatre=four"],
    ["a correction", retype("two", "2"), null, "un=one deux=2 trois= quatre="],
    ["a translation taken away", remove("ft@A.1"), null, "un=one deux= trois= quatre="],
    ["an utterance taken away", remove("..@A.1"), null, "un=one trois= quatre="],
    ["the same correction", retype("two", "2"), retype("two", "2"), "un=one deux=2 trois= quatre="],
    ["a spelling and a translation", retype("trois", "3"), retype("", "three"), "un=one deux=two 3=three quatre="],
    ["a boundary and a correction", shift(1900, 1950), retype("two", "2"), "un=one deux=2 trois= quatre="],
    ["new utterances with one id", transcribe(5000, "cinq"), transcribe(7000, "sept"), `${untouched} cinq= sept=`],
    ["one new utterance in both", transcribe(5000, "cinq"), transcribe(5030, "cinq"), `${untouched} cinq=`],
  ])("%s, in either file", async (_, one, other, expected) => {
    expect((await (await edited(one, other)).pairs()).join(" ")).toBe(expected);
    expect((await (await edited(other, one)).pairs()).join(" ")).toBe(expected);
  });

  test("a translation in the original that has a draft's id and text is a person's", async () => {
    expect(await (await edited(translateLast("a2", "QUATRE"))).pairs()).toContain("quatre=QUATRE");
  });

  test("a deletion that takes a pair away is told", async () => {
    const folder = await edited(null, remove("..@A.1"));
    await folder.rows();
    expect(folder.notes.join()).toMatch("what was deleted from either");
  });

  test("a moved boundary is kept", async () => {
    expect((await (await edited(null, shift(1900, 1950))).rows())[1]).toMatchObject({ start: 1000, end: 1950 });
  });

  test.each([
    [
      retype("two", "2"),
      retype("two", "II"),
      '00:00:01.000: story.eaf#tx@A.1 has "2", but story.drafts.eaf#tx@A.1 has "II"',
    ],
    [remove("..@A.1"), retype("two", "II"), 'has "II", but story.eaf lacks it'],
    [both(shift(2900, 2400), retype("trois", "tr")), retype("", "three"), 'has "trois = three"'],
  ])("a true conflict is named, case %#", async (one, other, message) => {
    await expect((await edited(one, other)).rows()).rejects.toThrow(message);
  });

  test("whatever is typed in either file, it is all read or a conflict is named", () => {
    const edits = fc.array(fc.constantFrom(null, null, null, "x", "y", ""), { minLength: 4, maxLength: 4 });
    const before = ["one", "two", "", ""];
    const typed = (texts) => (file) =>
      file.replace(/("ft@A\.(\d)"[^>]*><ANNOTATION_VALUE>)[^<]*/g, (_, start, at) => start + (texts[at] ?? before[at]));
    const property = fc.asyncProperty(edits, edits, async (ours, theirs) => {
      const folder = await drafted({ [original]: storyOf(["a", "b", "c", "d"], before) });
      folder.write({ [original]: typed(ours)(folder.text(original)), [copy]: typed(theirs)(folder.text(copy)) });
      const written = before.map((old, at) =>
        [...new Set([ours[at], theirs[at]])].filter((text) => text !== null && text !== old),
      );
      if (written.some((texts) => texts.filter(Boolean).length > 1))
        return void (await expect(folder.rows()).rejects.toThrow("conflict"));
      const expected = written.map((texts, at) => texts.find(Boolean) ?? texts[0] ?? before[at]);
      const options = { targetTier: "ft*" };
      expect((await folder.rows(options)).map(({ target }) => target)).toEqual(expected);
    });
    return fc.assert(property, { numRuns: 40 });
  });

  test("the two are known under any names, and the copy reads whole alone", async () => {
    const folder = await edited(retype("one", "1"), retype("two", "2"));
    folder.rename(copy, "a.eaf");
    folder.rename(original, "b.eaf");
    expect((await folder.pairs()).join(" ")).toBe("un=1 deux=2 trois= quatre=");
    folder.remove("b.eaf");
    expect((await folder.pairs()).join(" ")).toBe("un=one deux=2 trois= quatre=");
  });

  test("an older backup takes no translation away, and another recording under the old name is not merged", async () => {
    const folder = await drafted();
    folder.write({
      "old.eaf": remove("ft@A.1")(story),
      [original]: storyOf(["p", "q"], ["P", "Q"]).replaceAll("00", "01"),
    });
    expect((await folder.pairs()).join(" ")).toBe(`${untouched} p=P q=Q`);
  });

  test("recordings of one word list stay apart", async () => {
    const other = story.replaceAll('00"', '07"');
    const folder = await drafted({ "a/story.eaf": story, "b/story.eaf": other });
    folder.remove("a/story.eaf");
    expect((await folder.pairs()).join(" ")).toBe(`${untouched} ${untouched}`);
  });

  test("recordings with the same words at the same times stay apart by their media", async () => {
    const of = (name) =>
      story.replace("<TIME_ORDER>", `<HEADER><MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/${name}"/></HEADER>$&`);
    const folder = await drafted({ "a.eaf": of("a.wav"), "b.eaf": of("b.wav") });
    folder.remove("a.eaf");
    folder.edit("b.eaf", (text) => text.replace("C:/b.wav", "home/B.mp4"));
    folder.rename("b.eaf", "c.eaf");
    expect((await folder.pairs()).join(" ")).toBe(`${untouched} ${untouched}`);
  });

  test("files made from one template each keep their own copy, in another folder too", async () => {
    const folder = draftsFolder({ "in/a.eaf": story, "in/b.eaf": story });
    await folder.draft(["in"], { output: "out" });
    folder.edit("out/a.drafts.eaf", retype("", "three"));
    folder.edit("in/a.eaf", retype("one", "1"));
    folder.edit("out/b.drafts.eaf", retype("", "3"));
    expect((await folder.pairs()).join(" ")).toBe("un=1 deux=two trois=three quatre= un=one deux=two trois=3 quatre=");
  });

  test.each([original, copy])("one new translation of two utterances joins them, in %s", async (name) => {
    const file = eaf([
      { name: "tx", timed: timed(["un", "deux", "trois"]) },
      { name: "ft", timed: [[2000, 2900, "three"]] },
    ]);
    const folder = await drafted({ [original]: file });
    const added = 'ANNOTATION_ID="a9" TIME_SLOT_REF1="ts0" TIME_SLOT_REF2="ts1900"><ANNOTATION_VALUE>one two';
    folder.edit(name, (text) =>
      text.replace(
        /TIER_ID="ft".*\n/,
        `$&<ANNOTATION><ALIGNABLE_ANNOTATION ${added}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>`,
      ),
    );
    expect(await folder.pairs()).toEqual(["un deux=one two", "trois=three"]);
    expect((await folder.rows())[0]).toMatchObject({ start: 0, end: 1900 });
    expect(folder.notes.join()).not.toMatch("deleted");
  });

  test("a translation tier that was added under the drafts is read", async () => {
    const folder = await drafted({ [original]: eaf([{ name: "tx@A", timed: timed(["un", "deux"]) }]) });
    const tier =
      '<TIER LINGUISTIC_TYPE_REF="ft" PARENT_REF="machine-draft-en@A" TIER_ID="ft-en@A"><ANNOTATION>' +
      '<REF_ANNOTATION ANNOTATION_ID="a9" ANNOTATION_REF="a2"><ANNOTATION_VALUE>two</ANNOTATION_VALUE>' +
      '</REF_ANNOTATION></ANNOTATION></TIER><LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="ft" CONSTRAINTS="Symbolic_Association"/>';
    folder.edit(copy, (text) => text.replace("<LINGUISTIC_TYPE ", `${tier}$&`));
    expect(await folder.pairs()).toEqual(["un=", "deux=two"]);
  });

  test("a copy of a copy keeps the work done at every stage, even without the one between", async () => {
    const folder = await edited(retype("one", "1"), both(retype("two", "2"), retype("", "three")));
    await folder.draft([copy], { output: "again.eaf" });
    expect((await draftsIn(folder, "again.eaf"))["machine-draft-en-2@A"]).toEqual(["quatre>QUATRE"]);
    folder.edit("again.eaf", retype("2", "II"));
    expect((await folder.pairs()).join(" ")).toBe("un=1 deux=II trois=three quatre=");
    folder.remove(copy);
    expect((await folder.pairs()).join(" ")).toBe("un=1 deux=II trois=three quatre=");
  });

  test("two copies made at different times are one without their original", async () => {
    const folder = await edited(retype("one", "1"), retype("two", "2"));
    await folder.draft([original], { output: "later.eaf" });
    folder.remove(original);
    expect((await folder.pairs()).join(" ")).toBe("un=1 deux=2 trois= quatre=");
  });

  test.each([
    ["renamed", (text) => text.replaceAll("machine-draft-en@A", "translation-en@A")],
    ["given another type", (text) => text.replaceAll('REF="kunar-machine-draft"', 'REF="lt1"')],
    ["without its annotator", (text) => text.replace(/ANNOTATOR="[^"]*"/g, "")],
    ["in a file that lost its header", (text) => text.replace(/<HEADER.*<\/HEADER>/s, "")],
  ])("a draft tier is not read when it is %s", async (_, change) => {
    const folder = await edited(null, change);
    expect((await folder.pairs({ targetTier: "*-en*|ft*" })).join(" ")).toBe(untouched);
  });

  test("work on a draft tier is pointed out, and inspect shows the tier for what it is", async () => {
    const folder = await edited(null, retype("TROIS", "three"));
    expect((await folder.pairs()).join(" ")).toBe(untouched);
    expect(folder.notes.join()).toMatch("draft tier was edited in 1 place, first at #a1");
    const input = await open(folder);
    const roles = (await (await formatOf(input)).tracks(input)).map(({ details }) => details.role);
    expect(roles).toEqual(["transcription", "translation", "machine draft", "machine draft"]);
  });
});
