import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import written from "../metrics/sacrebleu.json" with { type: "json" };
import { Project } from "../support/project.ts";

const { hypotheses, references, scores } = written.cases[0];
const text = (lines, ending = "\n") => lines.map((line) => line + ending).join("");
const clean = { hyp: text(hypotheses), ref: text(references.flat()) };

async function score(files, command, input = "") {
  const { child, result } = Project.forThisTest({ ...clean, ...files }).start("score", ...command.split(" "));
  child.stdin.end(input);
  return result;
}

const near = (name, index = 0) => expect.closeTo(scores[name][index], 5);

test("a byte-order mark, CRLF, gzip and standard input give the clean file's scores", async () => {
  const files = { windows: `\uFEFF${text(hypotheses, "\r\n")}`, "hyp.gz": gzipSync(clean.hyp.trimEnd()) };
  const { stdout } = await score(files, "hyp windows hyp.gz - --ref ref --json", clean.hyp);
  const signatures = expect.objectContaining({ bleu: "nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp|version:2.6.0" });
  const expected = { bleu: near("13a"), chrf: near("chrf"), ter: near("ter"), signatures };
  expect(JSON.parse(stdout)).toEqual(["hyp", "windows", "hyp.gz", "-"].map((system) => ({ system, ...expected })));
});

test("metrics, tokeniser, case, sentences and intervals can be chosen", async () => {
  const options = "--metrics bleu,chrF++ --tokenizer char --lowercase --sentences --intervals --json";
  const { stdout } = await score({ loud: clean.ref.toUpperCase() }, `hyp loud --ref ref --ref ref ${options}`);
  const [first, loud] = JSON.parse(stdout);
  expect(first.p).toBeUndefined();
  expect(loud).toMatchObject({
    signatures: { bleu: expect.stringContaining("nrefs:2|case:lc|eff:no|tok:char") },
    intervals: { bleu: [100, 100] },
    p: { bleu: 0.5 },
  });
  expect(loud.sentences).toEqual(Array(2).fill({ bleu: 100, "chrf++": 100 }));
});

test("without a language, the references' script chooses the tokeniser", async () => {
  const { stdout, stderr } = await score({ bo: "ང་སང་ཉིན་ཁྲོམ་ལ་འགྲོ་གི་ཡིན།\n" }, "bo --ref bo");
  expect(stdout).toMatch(/BLEU +chrF +TER\nbo +100\.00 +100\.00 +0\.00\n.*tok:intl/s);
  expect(stderr).toContain("Tibetan script");
});

test("accents in another Unicode form are scored as they are, with a warning", async () => {
  const files = { nfc: "un été\n", nfd: "un été\n".normalize("NFD") };
  const { stdout, stderr } = await score(files, "nfc nfd --ref nfc --json");
  expect(JSON.parse(stdout).map(({ ter }) => ter)).toEqual([0, 50]);
  expect(stderr).toMatch(/^nfd and the references differ .* Save the translations in NFC\.\n$/);
});

test.each([
  ["short --ref ref", "short has 1 line, but ref has 2 lines. Every file needs"],
  ["hyp --ref ref --ref padded", "blank lines at the end of padded"],
  ["absent --ref ref", "absent does not exist."],
  ["empty --ref empty", "There is no text in empty"],
  ["hyp --ref ref --metrics comet", 'there is no "comet"'],
])("score %s fails", async (command, message) => {
  const { code, stdout, stderr } = await score({ short: "a\n", padded: `${clean.ref}\n`, empty: "" }, command);
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toContain(message);
});
