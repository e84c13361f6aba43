import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rawRow } from "../../datasets/corpus.ts";
import { bundleUserFunction } from "../../datasets/filter/bundle.ts";
import { repeatTest } from "../../datasets/filter/repeats.ts";
import { compileRules } from "../../datasets/filter/rules.ts";
import { wrongScriptTest } from "../../datasets/filter/script.ts";
import { experiment, filter, pairs, read } from "../../index.ts";
import { temporaryFolder } from "../support/step.ts";
import { writeFiles } from "../support/stores.ts";

const optionsOf = (body) => experiment("test", body).plan().steps[1].options;

async function judge(options = {}, source = "hi", target = "en", files = []) {
  const rules = await compileRules(
    optionsOf(() => filter(pairs([], { source, target }), options)),
    files,
  );
  return (source, target, more = {}) => rules({ ...rawRow(source, target, "file:7"), ...more });
}

const english = "The children walked to the river early in the morning and fetched water for their mother.";
const hindi = "बच्चे सुबह-सुबह नदी तक गए और अपनी माँ के लिए पानी लेकर घर वापस आ गए थे।";
const romanised = "bachche subah subah nadi tak gaye the aur apni maa ke liye paani lekar aaye the";
const russian = "Дети рано утром пошли к реке и принесли воды для своей матери.";
const french = "Les enfants sont allés à la rivière tôt le matin et ont rapporté de l'eau pour leur mère.";

test.each([
  ["", "text", "empty"],
  ["text", " \u200b\u00a0", "empty"],
  ["Same text ", "Same text", "copied"],
  ["<b>एक</b>", "one", "markup"],
  ["एक", 'one <a href="x">', "markup"],
  ["एक<br>", "one", "markup"],
  ["यह", "it&apos;s", "entities"],
  ["यह&#160;है", "it is", "entities"],
  ["कि".repeat(1001), "ki".repeat(999), "too-long"],
  ["हाँ", english, "length-ratio"],
  [`नहीं${"!".repeat(16)}`, "No!", "repeated-characters"],
  [russian, english, "wrong-script"],
  [english, hindi, "wrong-script"],
  [`${english} (2)`, english, "wrong-script"],
  [hindi, english, undefined],
  ["जी", "Yes, that is right.", undefined],
  ["x < 3 और y > 2", "x < 3 and y > 2", undefined],
  ["<laughs> हाँ", "<laughs> yes", undefined],
  ["शोध", "R&D; see ?a=1&copy=2", undefined],
  ["1000000000000000000 रुपये", "1000000000000000000 rupees", undefined],
  ["yaaaaaaaaaar", "friend", undefined],
  ["null", "None", undefined],
])("by default, %j and %j: %s", async (source, target, reason) => {
  expect((await judge())(source, target)).toBe(reason);
});

test.each([
  ["zh", "孩子们一大早就去河边打水。"],
  ["bo", "ཕྲུ་གུ་ཚོ་ཞོགས་པ་སྔ་པོ་ཆུ་ལེན་དུ་གཙང་པོའི་འགྲམ་ལ་ཕྱིན།"],
])("length is counted fairly in %s", async (language, text) => {
  expect((await judge({}, language))(text, english)).toBeUndefined();
});

test("each rule can be switched off, and minLength on", async () => {
  const names = ["copied", "markup", "entities", "maxLength", "maxRatio", "maxRepeat", "script"];
  const lax = await judge(Object.fromEntries(names.map((name) => [name, false])));
  expect([lax("<b>&amp;</b>", "<b>&amp;</b>"), lax(russian, "b".repeat(5000))]).toEqual([undefined, undefined]);
  expect((await judge({ script: "target" }))(russian, english)).toBeUndefined();
  expect((await judge({ minLength: 4 }))("हाँ", "yes")).toBe("too-short");
});

test("between varieties of one language, an unchanged sentence is a fair translation", async () => {
  expect((await judge({}, "de", "de-CH"))("Guten Tag", "Guten Tag")).toBeUndefined();
});

test("scripts and copies are judged on the original text", async () => {
  const strict = await judge({}, "hi-Deva");
  expect(strict(romanised, english, { originalSource: hindi })).toBeUndefined();
  expect(strict(romanised, hindi, { originalSource: hindi })).toBe("copied");
});

test("monolingual text is judged on its one side", async () => {
  const rules = await compileRules(
    optionsOf(() => filter(read("a.txt", { language: "hi" }))),
    [],
  );
  const reasons = [hindi, " ", russian].map((text) => rules(rawRow(text, "", "a:1")));
  expect(reasons).toEqual([undefined, "empty", "wrong-script"]);
});

describe("script", () => {
  test.each([
    ["hi", "Google Chrome", false],
    ["hi", `${english} कहा`, false],
    ["hi", romanised, false],
    ["ur", "t̪ʰeː βaˈθaːn ɣuɾ ʃiː ɬaːm χoɽ ʔeːn", false],
    ["en", "π ≈ 3.14", false],
    ["ja", "こどもたちはかわへいきました", false],
    ["hi_Deva", romanised, true],
    ["hin", russian, true],
    ["zh_TW", english, true],
    ["en", "孩子们去了", true],
    ["gwt-Arab", hindi, true],
  ])("%s: %j is wrong: %s", (code, text, isWrong) => {
    expect(wrongScriptTest(code)(text)).toBe(isWrong);
  });

  test.each(["gwt", "ks", "sr", "xx", "und", "ur-fonipa", "gwt-x-Orthographic", "hi-Qaaa", "English"])(
    "nothing is guessed for %s",
    (code) => expect(wrongScriptTest(code)).toBeUndefined(),
  );
});

test("language is judged only on request, on long text, in a language and script that the detector knows", async () => {
  const detecting = await judge({ language: true });
  expect((await judge())(hindi, french)).toBeUndefined();
  expect(detecting(hindi, french)).toBe("wrong-language");
  expect(detecting(hindi, english)).toBeUndefined();
  expect(detecting(romanised, english)).toBeUndefined();
  expect(detecting("नमस्ते", "Bonjour tout le monde")).toBeUndefined();
  expect((await judge({ language: true }, "gwt"))(french, english)).toBeUndefined();
});

test("probing finds exactly the runs that counting does", () => {
  const runs = fc.array(fc.tuple(fc.constantFrom("a", "क", "😀", "😁", "!"), fc.integer({ min: 1, max: 20 })));
  fc.assert(
    fc.property(runs, fc.integer({ min: 4, max: 20 }), (runs, most) => {
      const characters = runs.flatMap(([character, count]) => Array(count).fill(character));
      const text = characters.join("");
      expect(repeatTest(most)(text)).toBe(characters.some((character) => text.includes(character.repeat(most + 1))));
    }),
  );
});

describe("the user's function", () => {
  function bundled(files) {
    const folder = temporaryFolder();
    writeFiles(folder, files);
    const bundle = bundleUserFunction(join(folder, Object.keys(files)[0]));
    rmSync(folder, { recursive: true });
    return bundle;
  }

  function judgeBy(files) {
    const path = join(temporaryFolder(), "bundle");
    writeFileSync(path, bundled(files));
    return judge({ custom: "keep.ts" }, "hi", "en", [{ name: "keep.ts", path }]);
  }

  const files = {
    "keep.ts": `
      import type { FilterRow } from "kunar";
      import { basename } from "node:path";
      import { isBanned } from "./lib/banned.js"; // require("./not-there")
      export default (row: FilterRow): boolean => !isBanned(basename(row.target));`,
    "lib/banned.ts": `
      import words from "../words.json";
      import { lower } from "lower";
      export const isBanned = (text: string) => words.includes(lower(text));`,
    "node_modules/lower/index.js": "exports.lower = (text) => text.toLowerCase();",
    "words.json": '["two"]',
  };

  test("runs without its files, and its bundle depends on their contents alone", async () => {
    const rules = await judgeBy(files);
    expect([rules("एक", "One"), rules("दो", "Two")]).toEqual([undefined, "custom"]);
    expect(bundled(files)).toBe(bundled(files));
    expect(bundled({ ...files, "words.json": "[]" })).not.toBe(bundled(files));
  });

  test.each([
    ['module.exports = () => { throw new Error("oops"); };', "keep.ts failed on the row from file:7: oops"],
    ["export default (row) => { row.source; };", "gave a value of type undefined for the row from file:7"],
    ["export default async () => false;", "must return true or false, but gave a promise"],
  ])("%s fails at its row", async (code, message) => {
    const rules = await judgeBy({ "keep.js": code });
    expect(() => rules("एक", "one")).toThrow(message);
  });

  test.each([
    ["export const keep = () => true;", "exports no function"],
    ['import "./gone";', 'keep.ts imports "./gone", which cannot be found'],
    ["\nexport default (", /syntax error at .*keep.ts:2/],
  ])("%j fails at submission", (code, message) => {
    expect(() => bundled({ "keep.ts": code })).toThrow(message);
  });

  test("cannot be passed as a function", async () => {
    await expect(judge({ custom: () => true })).rejects.toThrow("give the path of a module");
  });
});
