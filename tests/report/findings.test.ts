import { expect, test } from "vitest";
import { plainText, resultFindings, runFindings } from "../../report/findings.ts";
import { formatP } from "../../report/format.ts";
import { alone, child, result, runData, step, system } from "./support.ts";

const inWords = (findings) =>
  findings.map(({ headline, detail }) => `${plainText(headline)} ${plainText(detail)}`.trim());
const findings = (...systems) => inWords(resultFindings(result(systems)));

test("a winner is named only if its lead is significant", () => {
  expect(findings(system("a", 50), system("b", 60))).toEqual([
    "b is best, with chrF 60.0 and BLEU 30.0. That is 10.0 chrF above a, a difference that is significant (p = 0.002).",
  ]);
  expect(findings(system("a", 50), system("b", 51))).toEqual([
    "No system is clearly best. b has chrF 51.0 and BLEU 25.5. " +
      "That is 1.0 chrF above a, a difference that is not significant (p = 0.300).",
  ]);
  expect(findings(system("a", 50))).toEqual(["a scores chrF 50.0 and BLEU 25.0."]);
});

test("it says when BLEU disagrees, and names ties further down", () => {
  expect(findings(system("a", 50, { bleu: 40 }), system("b", 60))[0]).toContain(
    "By BLEU, however, a is significantly better",
  );
  expect(findings(system("a", 50), system("b", 51), system("c", 70))[1]).toBe(
    "One difference is not significant. By chrF, this test set cannot tell b from a (p = 0.300).",
  );
});

test.each([
  [50, /^Transfer was negative for child\. .* 10\.0 chrF below alone/],
  [59, /^Transfer was negative for child, though perhaps by chance\./],
  [61, /^Transfer made no clear difference to child\./],
  [70, /^Transfer helped\. .* child gains 10\.0 chrF over alone/],
])("a child with chrF %d is judged against the best model without a parent", (chrf, verdict) => {
  const unaided = [system("weak", 45, { lineage: alone }), system("alone", 60, { lineage: alone })];
  const said = findings(...unaided, system("child", chrf, { lineage: child }));
  expect(said.slice(1)).toEqual([expect.stringMatching(verdict)]);
});

test.each([
  [{ ...alone, corpus: "more" }],
  [{ ...alone, mix: "hindi" }],
  [{ ...alone, models: 2 }],
  [child],
  [undefined],
])("losing to a system of lineage %j is not negative transfer", (lineage) => {
  expect(findings(system("other", 70, { lineage }), system("child", 50, { lineage: child }))).toHaveLength(1);
});

test("an ensemble or a mix is set against its like, or else the verdict says what more differs", () => {
  const verdict = (lineage, ...others) =>
    findings(system("x", 80, { lineage }), system("alone", 60, { lineage: alone }), ...others).slice(1);
  const gain = "Transfer helped. Against the same corpus without a parent, x gains";
  expect(verdict({ ...child, models: 3, mix: "hindi", spelling: "shared" })).toEqual([
    `${gain} 20.0 chrF over alone. For x, the difference also holds the effect of the corpora mixed in, ` +
      "an ensemble of 3 models and another spelling of the text.",
  ]);
  expect(verdict({ ...child, models: 3 }, system("three", 55, { lineage: { ...alone, models: 3 } }))).toEqual([
    `${gain} 25.0 chrF over three.`,
  ]);
  expect(verdict({ ...child, mix: "hindi" }, system("joint", 50, { lineage: { ...alone, mix: "hindi" } }))).toEqual([
    `${gain} 30.0 chrF over joint.`,
    expect.stringMatching(/^Transfer by mixing was negative for joint\. .* on its own, it is 10\.0 chrF below alone/),
  ]);
});

test("quality is too low only if BLEU and chrF both are", () => {
  const mixed = findings(system("poor", 20), system("chinese", 28, { bleu: 30 }), system("inuktitut", 45, { bleu: 8 }));
  expect(mixed[1]).toMatch(/^The quality of poor is too low for use\. .*BLEU under 15 and chrF under 40/);
  expect(findings(system("a", 10), system("b", 20))[1]).toMatch(/^The quality of every system is too low/);
});

test("a run without scores says why", () => {
  const steps = [step("read", "a"), step("split", "b", [], { status: "failed", error: "too few rows" })];
  expect(inWords(runFindings(runData({ status: "failed", steps })))).toEqual([
    "This run failed, with 1 of 2 steps done. There are no test scores yet.",
    "The step split b failed. too few rows",
  ]);
  expect(inWords(runFindings(runData()))).toEqual(["This run has no test scores. The experiment compares no systems."]);
  const absent = result([], { notRun: [{ system: "llm", reason: "No endpoint." }] });
  expect(inWords(resultFindings(absent))).toEqual(["llm was not run. No endpoint."]);
});

test("a p-value is never rounded across the level", () => {
  expect([0.0496, 0.05, 0.0009].map(formatP)).toEqual(["p = 0.049", "p = 0.050", "p < 0.001"]);
  expect(formatP(2 / 1001)).toBe("p = 0.002");
});
