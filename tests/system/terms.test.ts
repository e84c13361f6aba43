import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { numberFiles, Project } from "../support/project.ts";

// British numbers say "nought" for "zero".
const experiment = `
  import * as k from "kunar";
  export default k.experiment("toy", () => {
    const corpus = (name, target) =>
      k.split(k.read([name + ".ur", name + "." + target], { name, source: "ur", target }), { dev: 10, test: 40 });
    const [us, gb] = [corpus("us", "en"), corpus("gb", "en-GB")];
    const terms = k.dictionary([["nought", "zero"]], { source: "en-GB", target: "en" });
    const digits = k.dictionary([["uh", "seven"], ["ui", "eight"]], { source: "ur", target: "en" });
    const chosen = k.chooseTerms(digits, gb.test, { size: 1 });
    const [general, special] = [us, gb].map((data) => k.withhold(data, chosen));

    const tiny = { ...k.presets.tiny, layers: 1, width: 32, heads: 2, feedForward: 64, batchTokens: 256, warmup: 20 };
    const mix = [{ data: k.tag(general, "<us>") }];
    const both = k.train("both", k.tag(special, "<gb>"), { ...tiny, mix, learningRate: 0.01, maxSteps: 250 });
    const words = k.wordForWord(general);
    const systems = { gb: k.tag(both, "<gb>"), us: k.tag(both, "<us>"), words, rules: k.replaceTerms(words, terms) };
    return [
      k.compare(systems, gb.test, { beam: 1, curve: { models: ["gb"] } }),
      k.compare({ words }, k.twins(gb.test, terms, { seenIn: special }), { name: "twins" }),
      k.contrast(systems, gb.test, terms, { beam: 1, seenIn: special, letters: "z" }),
      k.terminology(systems, gb.test, digits, { beam: 1, seenIn: [general, special] }),
    ];
  });`;

test("a tag steers the variety, withheld terms go unseen, and every view shows it", async () => {
  const { "gb.ur": urdu, "gb.en": english } = numberFiles("gb", "ur", 400, 10_009);
  const british = { "gb.ur": urdu, "gb.en-GB": english.replaceAll("zero", "nought") };
  const project = Project.forThisTest({ "toy.ts": experiment, ...numberFiles("us", "ur", 400), ...british });
  const { steps, scores, terms } = await project.json("run", "toy.ts");
  expect(steps.filter(({ kind }) => kind === "translate")).toHaveLength(2);

  const [contrast, terminology] = terms;
  const [gb, us, words, rules] = contrast.scores.map(({ counts }) => counts);
  const cases = contrast.measures[0].of;
  expect([words.standard, rules.variety, rules["letter z"], words.preferred]).toEqual([cases, cases, 0, undefined]);
  expect(gb.preferred - us.preferred).toBeGreaterThan(cases / 4);
  expect(gb.variety).toBeGreaterThan(us.variety);
  expect(scores.find(({ testSet }) => testSet === "standard").chrf).toBeGreaterThan(
    scores.find(({ testSet }) => testSet === "variety").chrf,
  );
  const [, seen, unseen] = terminology.measures;
  expect(unseen.of).toBeGreaterThan(0);
  expect(terminology.scores[2].counts).toMatchObject({ seen: seen.of, unseen: 0 });

  expect((await project.kunar("status")).stdout).toMatch(/Variety twin likelier.*Unseen terms right/s);
  expect((await project.kunar("inspect", "toy/contrast")).stdout).toContain("term: nought, counterpart: zero");
  const { output } = await project.json("report");
  const page = readFileSync(output, "utf8");
  expect(page).toContain("<bdi>nought</bdi>");
  expect(page).toContain(`${steps.find(({ name }) => name === "encode-gb").details.rows} pairs: `);
});
