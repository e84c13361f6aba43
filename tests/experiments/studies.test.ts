import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import swissGerman from "../../experiments/swiss-german.ts";
import tetun from "../../experiments/tetun.ts";
import tibetan from "../../experiments/tibetan.ts";
import { routeFinder } from "../../plan/routes.ts";
import { stepOf } from "../plan/support.ts";
import { OpusServer } from "../support/opus-server.ts";
import { configFile, Project } from "../support/project.ts";

const scales = ["smoke", "small", "paper"];
const systemsOf = (plan, name = "compare") => stepOf(plan, name).options.systems;

describe("the Swiss German study", () => {
  test.each(scales)("has its systems under both tags at scale %s", (scale) => {
    const tagged = ["reference", "multilingual", "back-translation", "mixed-finetuning", "langvar"];
    const expected = [...tagged.flatMap((name) => [`${name}-CH`, `${name}-DE`]), "rules-CH", "softmax-CH"];
    expect(systemsOf(swissGerman.plan({ scale })).toSorted()).toEqual(expected.sort());
  });

  test("sets langvar against a softmax model with the same data and steps", () => {
    const plan = swissGerman.plan();
    const dataOf = ({ inputs }) => stepOf(plan, inputs.tokens[0].step).inputs.corpus;
    for (const names of [
      ["langvar-base", "softmax-base"],
      ["langvar", "softmax"],
    ]) {
      const [continuous, ordinary] = names.map((name) => stepOf(plan, name));
      expect(continuous.inputs.outputVectors).toHaveLength(1);
      expect([continuous.options, dataOf(continuous)]).toEqual([ordinary.options, dataOf(ordinary)]);
    }
  });
});

describe("the Tetun study", () => {
  test.each(scales)("has its systems and its curve at scale %s", (scale) => {
    const plan = tetun.plan({ scale });
    expect(systemsOf(plan)).toEqual(["baseline", "augmented", "pretrained", "both", "kunar"]);
    expect(stepOf(plan, "compare-sizes").options.curve).toBeDefined();
    expect(stepOf(plan, "parent").options.architecture).toBe("lstm");
  });

  test("gives kunar the parent and the updates that both has, and train's defaults", () => {
    const plan = tetun.plan();
    const [both, kunar] = ["both", "kunar"].map((name) => stepOf(plan, name).options);
    expect(stepOf(plan, "initialize-kunar").inputs.parent).toEqual(stepOf(plan, "initialize-both").inputs.parent);
    expect(kunar).toMatchObject({ maxSteps: both.maxSteps, rehearse: "if-few" });
  });
});

describe("the Tibetan study", () => {
  test.each(scales)(
    "has its systems in both directions at scale %s, and induces from training pairs alone",
    (scale) => {
      const plan = tibetan.plan({ scale, direction: "both" });
      for (const name of ["compare-bo-zh", "compare-zh-bo"]) {
        expect(systemsOf(plan, name)).toEqual(["transformer", "back-translation", "bart", "ptmdi", "mixed"]);
      }
      const [route] = routeFinder(plan.steps)(plan.steps.find(({ kind }) => kind === "induce").inputs.pairs[0]);
      expect(route.findLast(({ step }) => step.kind === "split").output).toBe("train");
    },
  );

  test("has equal depths at scale small, and the paper's at scale paper", () => {
    const depthsAt = (scale) =>
      ["transformer-zh", "ptmdi-pretraining"].map((name) => {
        const { layers, encoderLayers = layers } = stepOf(tibetan.plan({ scale }), name).options;
        return `${encoderLayers}+${layers}`;
      });
    expect([depthsAt("small"), depthsAt("paper")]).toEqual([
      ["3+2", "3+2"],
      ["6+6", "10+6"],
    ]);
  });
});

const filesOf = (folder, names) => Object.fromEntries(names.map((name) => [`data/${folder}/${name}`, "a\tb\n"]));
const sides = (names, ...languages) => names.flatMap((name) => languages.map((language) => `${name}.${language}`));

test.each([
  [
    "swiss-german",
    filesOf("swiss-german", [...sides(["train", "test"], "fr", "de-CH"), "news.fr", "news.de", "mono.de-CH"]),
  ],
  ["tetun", filesOf("tetun", sides(["bible", "everyday", "documents/a"], "tet", "en"))],
  [
    "tibetan",
    filesOf("tibetan", [
      ...sides(["train", "dev", "test", "mono"], "bo", "zh"),
      "dictionaries/bo-zh.tsv",
      "dictionaries/zh-bo.tsv",
    ]),
  ],
])("kunar plan passes for %s at scale paper, on the documented folder", async (name, files) => {
  const opus = await OpusServer.forThisTest();
  for (const corpus of ["Europarl", "News-Commentary"]) opus.publish(corpus, "v1", { fr: ["un"], de: ["eins"] });
  for (const language of ["fr", "pt"]) opus.publish("Europarl", "v1", { [language]: ["un"], en: ["one"] });
  const project = Project.forThisTest({ ...files, "temporal.config.ts": configFile({ opusApi: opus.api }) });
  const experiment = fileURLToPath(new URL(`../../experiments/${name}.ts`, import.meta.url));
  const { steps } = await project.json("plan", experiment, "--set", "scale=paper");
  expect(steps.filter(({ kind }) => kind === "train").length).toBeGreaterThan(6);
});
