import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fieldworkFormats } from "../../datasets/formats/fieldwork/index.ts";
import { joinWords } from "../../datasets/formats/fieldwork/join-words.ts";
import { eaf, gawarbatiTiers } from "../support/elan.ts";

const formatFor = (name, text) => fieldworkFormats.find((format) => format.recognizes(name, text));

async function rowsIn(name, text, options = {}) {
  const input = {
    name,
    async *bytes() {
      yield Buffer.from(text);
    },
  };
  const rows = [];
  for await (const batch of formatFor(name, text).read(input, { source: "gwt", target: "en", ...options })) {
    rows.push(...batch);
  }
  return rows;
}

const texts = (rows) => rows.map(({ source, target }) => [source, target]);
const elanRows = (tiers, options) => rowsIn("a.eaf", eaf(tiers), options);
const elan = async (tiers, options) => texts(await elanRows(tiers, options));
const two = (first, second) => [
  [0, 1000, first],
  [2000, 3000, second],
];

describe("the Gawarbati layout", () => {
  const title = { name: "interlinear-text-title-en", language: "en", timed: [[0, 9000, "The bear"]] };
  const speakerA = () =>
    gawarbatiTiers("A", [
      ["الف", "one"],
      ["بے", null],
    ]);
  const speakerB = () => gawarbatiTiers("B", [["پے", "two"]], 1000);

  test("gives every speaker's spelling and translation, in order of time", async () => {
    expect(await elanRows([title, ...speakerA(), ...speakerB()])).toMatchObject([
      {
        source: "الف",
        target: "one",
        speaker: "A",
        start: 0,
        end: 900,
        document: "a.eaf",
        origin: "a.eaf#A-note-gwt.0",
      },
      { source: "پے", target: "two", speaker: "B", start: 1000 },
      { source: "بے", target: "", speaker: "A" },
    ]);
  });

  test("missing and wrong language attributes change nothing", () =>
    fc.assert(
      fc.asyncProperty(fc.infiniteStream(fc.constantFrom(undefined, "en", "ur", "gwt", "und")), async (languages) => {
        const tiers = [title, ...speakerA(), ...speakerB()];
        const mislabelled = tiers.map((tier) => ({ ...tier, language: languages.next().value }));
        expect(await elanRows(mislabelled)).toEqual(await elanRows(tiers));
      }),
      { numRuns: 40 },
    ));

  test("an untranslated file has empty targets, and its title is no translation", async () => {
    const tiers = [title, ...speakerB().slice(0, 2)];
    expect(await elan(tiers)).toEqual([["پے", ""]]);
    expect(await elan(tiers, { targetTier: "*-gls-en" })).toEqual([["پے", ""]]);
    expect(await elan(tiers, { source: "en", target: "gwt" })).toEqual([["", "پے"]]);
  });

  test("the IPA is read only when asked for", async () => {
    const unspelt = speakerB().filter(({ name }) => !name.includes("note"));
    await expect(elan([...speakerA(), ...unspelt])).rejects.toThrow(
      /"B-txt-gwt-fonipa-x-emic" is phonetic.*sourceTier/,
    );
    expect(await elan(speakerB(), { sourceTier: "*FONIPA*" })).toEqual([["ipa ʰa", "two"]]);
    expect(await elan(speakerB(), { source: "gwt-fonipa" })).toEqual([["ipa ʰa", "two"]]);
    expect(await elan(gawarbatiTiers("B", [[null, "two"]]))).toEqual([["", "two"]]);
  });

  test("other directions, and monolingual text", async () => {
    expect(await elan(speakerB(), { target: "ur" })).toEqual([["پے", "ترجمہ"]]);
    expect(await elan(speakerB(), { source: "en", target: "gwt" })).toEqual([["two", "پے"]]);
    expect(await elan(speakerB(), { source: "ur" })).toEqual([["ترجمہ", "two"]]);
    expect(await elan(speakerB(), { target: undefined })).toEqual([["پے", ""]]);
  });
});

describe("choosing ELAN tiers", () => {
  const pair = (source, target, fields = {}, targetFields = {}) => [
    { name: source, timed: [[0, 1000, `said ${source}`]], ...fields },
    { name: target, parent: source, under: [`meant ${source}`], ...targetFields },
  ];

  test.each([
    ["tx@A", "ft@A"],
    ["Transcription", "Free Translation"],
    ["Gawarbati", "English"],
    ["A_gwt", "A_en"],
    ["default", "traducción"],
  ])("%s and %s need no options", async (source, target) => {
    expect(await elan(pair(source, target))).toEqual([[`said ${source}`, `meant ${source}`]]);
  });

  test("names that say nothing give one message with the candidates", async () => {
    const tiers = pair("first", "second");
    await expect(elan(tiers)).rejects.toThrow(/^a\.eaf: .*--source-tier.*\n {2}first \(1\): "said first"\n {2}second/);
    await expect(elan(tiers, { sourceTier: "first" })).rejects.toThrow(/"second" is in en.*--target-tier/);
    expect(await elan(tiers, { sourceTier: "x|first", targetTier: "s*" })).toEqual([["said first", "meant first"]]);
    await expect(elan(tiers, { sourceTier: "fist" })).rejects.toThrow("no tier matches fist");
    await expect(elan(tiers, { sourceTier: "*", targetTier: "second" })).rejects.toThrow("both sides");
  });

  test("a tier without a language follows another speaker's, and no speaker is passed over", async () => {
    const labelled = pair("x@A", "y@A", { language: "gwt" }, { language: "en" });
    expect(await elan([...labelled, ...pair("x@B", "y@B")])).toHaveLength(2);
    await expect(elan([...labelled, ...pair("x@B", "y@B", { language: "ur" })])).rejects.toThrow('"x@B" is in gwt');
    await expect(elan([...labelled, ...pair("x@B", "y@B", {}, { language: "ur" })])).rejects.toThrow('"y@B" is in en');
    await expect(elan([...labelled, ...pair("z@B", "ft@B")])).rejects.toThrow('"z@B" is in gwt');
  });

  test("translation tiers that are named differently for each speaker are all read", async () => {
    const tiers = [...pair("tx@A", "ft-en@A"), ...pair("tx@B", "translation@B")];
    await expect(elan(tiers)).rejects.toThrow('"translation@B" is in en');
    expect(await elan(tiers, { targetTier: "ft-en@*|translation@*" })).toHaveLength(2);
  });

  test("a transcription that is wrongly marked as English does not swap the sides", async () => {
    await expect(elan(pair("tx", "ft", { language: "en" }))).rejects.toThrow("no tier is marked as gwt");
  });

  test("an interviewer's English is no translation", async () => {
    const tiers = [
      { name: "A", speaker: "A", language: "gwt", timed: two("a", "b") },
      { name: "B", speaker: "B", language: "en", timed: two("And then?", "I see.") },
    ];
    expect(await elan(tiers)).toEqual([
      ["a", ""],
      ["b", ""],
    ]);
  });

  test("a translation tier's participant may be the translator", async () => {
    const tiers = ["A", "B"].flatMap((speaker) =>
      pair(`tx@${speaker}`, `ft@${speaker}`, { speaker }, { speaker: "C" }),
    );
    expect(await elanRows(tiers)).toMatchObject([
      { target: "meant tx@A", speaker: "A" },
      { target: "meant tx@B", speaker: "B" },
    ]);
  });

  test("speakers may all hang under the title", async () => {
    const tiers = ["A", "B"].flatMap((mark) => pair(`${mark}_tx`, `${mark}_ft`, { parent: "title", included: true }));
    const title = { name: "title", timed: [[0, 5000, "The bear"]] };
    expect(await elan([title, ...tiers])).toEqual([
      ["said A_tx", "meant A_tx"],
      ["said B_tx", "meant B_tx"],
    ]);
  });

  test("of two translations neither is guessed", async () => {
    const tiers = [...pair("tx", "translation 1"), { name: "translation 2", parent: "tx", under: ["other"] }];
    await expect(elan(tiers)).rejects.toThrow('"translation 1" and "translation 2" could each be the target');
  });

  test("notes and word glosses in English are no translation", async () => {
    const tiers = [
      ...pair("tx", "notes", {}, { language: "en" }),
      { name: "words", parent: "tx", under: [["a", "b"]] },
      { name: "gls-en", parent: "words", under: ["A", "B"] },
    ];
    expect(await elan(tiers)).toEqual([["said tx", ""]]);
  });
});

describe("pairing ELAN annotations", () => {
  const word = fc.stringMatching(/^[a-zʰ]{1,5}$/);

  test("words are joined in order, whatever their order in the file", () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.array(word, { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 5 }),
        fc.constantFrom("symbolic", "unaligned", "aligned", "included"),
        fc.infiniteStream(fc.nat()),
        async (sentences, kind, random) => {
          const timed = sentences.flatMap((words, index) => {
            const inner = (place) => (kind === "unaligned" ? `${index}-${place}` : index * 1000 + place * 100);
            const slot = (place) => (place % words.length === 0 ? (index + place / words.length) * 1000 : inner(place));
            const margin = kind === "included" ? 5 : "";
            const within = (time, sign) => (margin ? time + sign * margin : time);
            return words.map((text, place) => [within(slot(place), 1), within(slot(place + 1), -1), text]);
          });
          const tiers = [
            { name: "ft", parent: "ref", under: sentences.map((_, index) => `sentence ${index}`) },
            {
              name: "words",
              parent: "ref",
              included: kind === "included",
              ...(kind === "symbolic" ? { under: sentences } : { timed }),
            },
            { name: "ref", timed: sentences.map((_, index) => [index * 1000, index * 1000 + 1000, index]) },
          ];
          const shuffle = (items) =>
            items
              .map((item) => [random.next().value, item])
              .sort(([a], [b]) => a - b)
              .map(([, item]) => item);
          expect(texts(await rowsIn("a.eaf", eaf(tiers, shuffle)))).toEqual(
            sentences.map((words, index) => [words.join(" "), `sentence ${index}`]),
          );
        },
      ),
    ));

  test("the source may hang under the translation, through a chain of references", async () => {
    const tiers = [
      { name: "English", timed: two("one", "two") },
      { name: "ref", parent: "English", under: ["1", "2"] },
      { name: "tx", parent: "ref", under: ["ek", null] },
    ];
    expect(await elan(tiers)).toEqual([
      ["ek", "one"],
      ["", "two"],
    ]);
  });

  test("sentences that divide a paragraph at unaligned slots stay apart", async () => {
    const tiers = [
      { name: "paragraph", timed: [[0, 2000, ""]] },
      {
        name: "tx",
        parent: "paragraph",
        timed: [
          [0, "x", "a b"],
          ["x", 2000, "c\nd"],
        ],
      },
      { name: "ft", parent: "tx", under: ["one", "two"] },
    ];
    expect(await elanRows(tiers)).toMatchObject([
      { source: "a b", target: "one", start: 0, end: 1000 },
      { source: "c d", target: "two", start: 1000, end: 2000 },
    ]);
  });

  test("timed siblings are matched by time within their parent", async () => {
    const tiers = [
      { name: "paragraph", timed: [[0, 5000, ""]] },
      { name: "tx", parent: "paragraph", included: true, timed: two("a b", "c d") },
      { name: "ft", parent: "paragraph", included: true, timed: [[2100, 2900, "the second"]] },
    ];
    expect(await elan(tiers)).toEqual([
      ["a b", ""],
      ["c d", "the second"],
    ]);
  });

  test("independent tiers are matched by time", async () => {
    const tiers = [
      {
        name: "tx",
        timed: [
          [0, 1000, "a"],
          [1000, 2000, "b"],
          [2000, 3000, "c"],
          [3000, 4000, "d"],
        ],
      },
      {
        name: "ft",
        timed: [
          [50, 1100, "A"],
          [1100, 3050, "B C"],
          [6000, 7000, "E"],
        ],
      },
    ];
    expect(await elan(tiers)).toEqual([
      ["a", "A"],
      ["b c", "B C"],
      ["d", ""],
      ["", "E"],
    ]);
  });

  test("speakers who talk at once do not get each other's translations", async () => {
    const speech = [
      { name: "tx@A", timed: [[0, 3000, "long story"]] },
      { name: "tx@B", timed: [[1000, 1500, "mm"]] },
    ];
    const expected = [
      ["long story", "A's"],
      ["mm", ""],
    ];
    expect(await elan([...speech, { name: "ft", timed: [[0, 2900, "A's"]] }])).toEqual(expected);
    expect(await elan([...speech, { name: "ft@A", timed: [[900, 1600, "A's"]] }])).toEqual(expected);
  });

  test("matching by time uses every annotation once", () => {
    const tier = (name) =>
      fc.uniqueArray(fc.nat(60), { minLength: 2, maxLength: 12 }).map((times) => {
        const sorted = times.sort((a, b) => a - b);
        return { name, timed: sorted.slice(1).map((end, index) => [sorted[index], end, `${name} ${index}`]) };
      });
    return fc.assert(
      fc.asyncProperty(tier("tx@A"), tier("tx@B"), tier("ft"), async (...tiers) => {
        const found = (await elan(tiers)).flat().flatMap((text) => text.match(/\S+ \d+/g) ?? []);
        expect(found.sort()).toEqual(tiers.flatMap(({ timed }) => timed.map(([, , text]) => text)).sort());
      }),
    );
  });

  test.each([
    [
      [
        { name: "tx", timed: two("a", "b") },
        { name: "ft", parent: "tx", under: ["A", "B", "C"] },
      ],
      /line \d+: annotation ft.2 refers to tx.2/,
    ],
    [
      [
        { name: "tx", parent: "ft", under: ["a"] },
        { name: "ft", parent: "tx", under: ["A"] },
      ],
      /line \d+: tier "tx" depends on "ft"/,
    ],
  ])("a damaged file is refused with its line", (tiers, message) => expect(elan(tiers)).rejects.toThrow(message));
});

test.each([
  [["a", ",", "b", "."], "a, b."],
  [["a", ":", '"', "b", "!", '"', "c"], 'a: "b!" c'],
  [["¿", "a", "?", "(", "b", ")"], "¿a? (b)"],
  [["الف", "،", "بے", "۔"], "الف، بے۔"],
  [["'a", "", "b'"], "'a b'"],
])("%j is joined as %s", (words, sentence) => expect(joinWords(words)).toBe(sentence));

describe("FLEx", () => {
  const item = (type, language, text) => `<item type="${type}" lang="${language}">${text}</item>`;
  const words = (...forms) =>
    `<words>${forms.map((form) => `<word>${item(form === "." ? "punct" : "txt", "gwt", form)}${item("gls", "en", "GLOSS")}</word>`).join("")}</words>`;
  const flex = (...phrases) =>
    `<document><interlinear-text>${item("title", "en", "Bear")}<paragraphs><paragraph><phrases>\n${phrases.join("\n")}
    </phrases></paragraph></paragraphs></interlinear-text></document>`;

  test.each(["phrase", "word"])("sentences in <%s> come from their own text or their words", async (tag) => {
    const text = flex(
      `<${tag} speaker="A" begin-time-offset="5" end-time-offset="9">${words("a", "b", ".")}${item("gls", "en", "One.")}${item("gls", "ur", "ایک")}</${tag}>`,
      `<${tag}>${item("txt", "gwt", "C-d")}${words("c", "d")}${item("note", "en", "unsure")}</${tag}>`,
    );
    expect(await rowsIn("a.xml", text)).toMatchObject([
      { source: "a b.", target: "One.", speaker: "A", start: 5, end: 9, origin: "a.xml:2", document: "a.xml#Bear" },
      { source: "C-d", target: "" },
    ]);
    expect(texts(await rowsIn("a.xml", text, { target: "ur" }))[0]).toEqual(["a b.", "ایک"]);
    await expect(rowsIn("a.xml", text, { source: "tww" })).rejects.toThrow(/no tier is marked as tww.*txt-gwt/s);
  });
});

describe("Toolbox", () => {
  const toolbox = (...lines) => lines.map((line) => line.replace(/^\//, "\\")).join("\r\n");

  test("bundles and wrapped lines are joined, and references kept", async () => {
    const text = toolbox(
      ...[
        "/_sh v3.0  400  Text",
        "/id bear",
        "",
        "/ref bear.1",
        "/ELANBegin 00:01:02.5",
        "/ELANEnd 63",
        "/ELANParticipant A",
      ],
      ...["/tx a    b", "/mb a -x b", "", "/tx c", "/mb c", "", "/ft One", "two.", "/ref", "/tx d", "/ft"],
    );
    expect(await rowsIn("a.txt", text)).toMatchObject([
      {
        source: "a b c",
        target: "One two.",
        origin: "a.txt:4 (bear.1)",
        document: "a.txt#bear",
        speaker: "A",
        start: 62_500,
        end: 63_000,
      },
      { source: "d", target: "", origin: "a.txt:16" },
    ]);
    expect(texts(await rowsIn("a.txt", text, { sourceTier: "\\mb" }))[0]).toEqual(["a -x b c", "One two."]);
  });

  test("several translations are told apart by their text", async () => {
    const english = "When the rain had stopped, the children went down to the river with their mother to wash. "
      .repeat(2)
      .trim();
    const french = "Quand la pluie a cessé, les enfants sont descendus à la rivière avec leur mère pour se laver. "
      .repeat(2)
      .trim();
    const text = toolbox("/ref 1", "/tx a", `/ft ${french}`, `/fte ${english}`);
    expect(texts(await rowsIn("a.txt", text))).toEqual([["a", english]]);
    expect(texts(await rowsIn("a.txt", text, { source: "fr", target: "gwt" }))).toEqual([[french, "a"]]);
    await expect(rowsIn("a.txt", text, { target: "es" })).rejects.toThrow("--target-tier");
  });

  test("without references, only what is clear is read", async () => {
    expect(texts(await rowsIn("a.txt", toolbox("/tx a", "/ft A", "/tx b", "/ft B")))).toEqual([
      ["a", "A"],
      ["b", "B"],
    ]);
    await expect(rowsIn("a.txt", toolbox("/tx a", "/tx b", "/ft B"))).rejects.toThrow(/line 1: .*\\ref/);
  });

  test("a direction mark beside a marker does not hide it", async () => {
    const text = toolbox("/ref 1", "/tx a", "\u200e\\ft A", "/ref 2", "/tx\u200f b", "/ft B");
    expect(texts(await rowsIn("a.txt", text))).toEqual([
      ["a", "A"],
      ["b", "B"],
    ]);
  });

  test("a dictionary gives its example sentences", async () => {
    const text = toolbox("/lx a", "/ge x", "/xv a b", "/xe A B", "/xv a c", "/lx d", "/xv d e", "/xe D E");
    expect(texts(await rowsIn("a.db", text))).toEqual([
      ["a b", "A B"],
      ["a c", ""],
      ["d e", "D E"],
    ]);
  });
});

test("backups, templates and other text with backslashes are not recognised", () => {
  const files = [
    ["a.eaf.001", eaf([])],
    ["a.etf", eaf([])],
    ["mat.usfm", "\\id MAT\n\\c 1\n\\v 1 Text"],
  ];
  expect(files.map(([name, text]) => formatFor(name, text))).toEqual([undefined, undefined, undefined]);
});
