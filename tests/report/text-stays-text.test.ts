import { parse } from "csv-parse/sync";
import { decodeHTML } from "entities";
import fc from "fast-check";
import { expect, test } from "vitest";
import { csv, html, latex, markdown } from "../../report/markup.ts";
import { drawPage } from "../../report/page/page.ts";
import { scoreTables } from "../../report/score-tables.ts";
import { awkwardText, result, runFilledWith, system } from "./support.ts";

const forAllText = (check) => fc.assert(fc.property(awkwardText, (text) => void check(text)));
const tableWith = (format, text) => scoreTables[format](runFilledWith(text).results);

test.each([
  [html, `<b a="1">&'`, "&#60;b a=&#34;1&#34;&#62;&#38;&#39;"],
  [markdown, "a|*b* <i> [c](http://d)\nwww.e", "a\\|\\*b\\* \\<i\\> \\[c\\](http\\://d) www\\.e"],
  [latex, "\\x{a_1} & 5% --[", "\\textbackslash{}x\\{a\\_1\\} \\& 5\\% {-}-{[}"],
  [csv, '=A1&"b";+1', `"'=A1&""b"";'+1"`],
  [csv, -1.5, "-1.5"],
])("a template escapes what is put into it: %#", (template, text, expected) => {
  expect(String(template`${text}`)).toBe(expected);
});

test("markup nests in its own language, and is text in another", () => {
  expect(String(html`<p>${[html`<br>`, false, undefined, 0, latex`a & b`]}</p>`)).toBe("<p><br>0a &#38; b</p>");
});

test("HTML gives any text back", () => {
  forAllText((text) => expect(decodeHTML(String(html`${text}`))).toBe(text));
});

test("no text changes the page's elements or attributes", () => {
  const skeleton = (text) =>
    drawPage(runFilledWith(text))
      .replace(/="[^"]*"/g, "")
      .match(/<[^>]*>/g)
      .filter((tag) => !/^<\/?text/.test(tag));
  const plain = skeleton("plain");
  forAllText((text) => expect(skeleton(text)).toEqual(plain));
});

test.each([
  ["markdown", /\\[^\n]/g, /[\n|*_`[\]<>&#$\\]/g],
  ["latex", /\\text(?!bf)[a-z]+\{\}|\\[{}$&#_%]|\{[-[\]*]\}/g, /[\n\\{}$&#^_~%[\]*]/g],
])("no text changes the structure of a %s table", (format, escapes, special) => {
  const skeleton = (text) => tableWith(format, text).replace(escapes, "").match(special);
  const plain = skeleton("plain");
  forAllText((text) => expect(skeleton(text)).toEqual(plain));
});

test("no text adds a cell or starts a formula in CSV", () => {
  forAllText((text) => {
    const rows = parse(tableWith("csv", text));
    expect(rows.map(({ length }) => length)).toEqual([20, 20, 20, 20]);
    expect(rows.flat().filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
  });
});

test("the tables have intervals, seeds, the best in bold, absent systems and notes", () => {
  const seeds = { scores: [{}, {}, {}], spread: { bleu: 0.5, chrf: 0.6, ter: 0.7 } };
  const more = { notRun: [{ system: "llm", reason: "no endpoint" }], notes: ["A stand-in."] };
  const results = [result([system("a", 40), system("b", 60, { seeds })], more)];
  expect(scoreTables.markdown(results).split("\n").slice(2)).toEqual([
    "| System | BLEU | chrF | TER |",
    "| --- | ---: | ---: | ---: |",
    "| a | 20.0 (19.0–21.0) | 40.0 (39.0–41.0) | 60.0 (59.0–61.0) |",
    "| b (3 seeds) | **30.0** ± 0.5 (29.0–31.0) | **60.0** ± 0.6 (59.0–61.0) | **40.0** ± 0.7 (39.0–41.0) |",
    "| llm | not run | not run | not run |",
    "",
    "Note: A stand-in.",
    "",
  ]);
  expect(scoreTables.latex(results)).toContain(
    "b (3 seeds) & \\textbf{30.0} $\\pm$ 0.5 {\\scriptsize (29.0--31.0)} & ",
  );
  expect(parse(scoreTables.csv(results), { columns: true })).toMatchObject([
    { system: "a", chrf: "40", chrfLow: "39", chrfHigh: "41", chrfSpread: "", notes: "A stand-in." },
    { system: "b", terSpread: "0.7" },
    { system: "llm", bleu: "", notes: "Not run: no endpoint" },
  ]);
});
