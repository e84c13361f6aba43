import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import gawarbati from "../../experiments/gawarbati.ts";
import multi30k from "../../experiments/multi30k.ts";
import quickstart from "../../experiments/quickstart.ts";
import { weightSpecs } from "../../model/networks.ts";
import { rateAt } from "../../model/training/schedule.ts";
import { sizedDefaults } from "../../plan/sizing.ts";
import { countElements } from "../../tensor/host.ts";
import { recording } from "../support/elan.ts";
import { OpusServer } from "../support/opus-server.ts";
import { configFile, Project } from "../support/project.ts";

const openNmt = JSON.parse(readFileSync(new URL("../fixtures/opennmt.json", import.meta.url), "utf8"));
const stepOf = (plan, name) => plan.steps.find((step) => step.name === name);
const trainingsOf = (plan) => plan.steps.filter(({ kind }) => kind === "train").map(({ name }) => name);

test("the quick start and Multi30k plan their trainings", () => {
  expect(trainingsOf(quickstart.plan())).toEqual(["parent", "child", "alone"]);
  expect(trainingsOf(multi30k.plan())).toEqual(["transformer"]);
});

describe("the Gawarbati study", () => {
  const rows = ["word", "llm", "standard", "optimized", "transfer-standard", "transfer-optimized", "kunar"];

  test.each(["smoke", "small", "paper"])(
    "has every row at scale %s, and no child's parent sees its test set",
    (scale) => {
      const plan = gawarbati.plan({ scale, systems: "all" });
      expect(stepOf(plan, "compare").options.systems).toEqual(rows);
      expect(stepOf(plan, "compare-parents").options.systems).toEqual(["standard", "optimized", "kunar"]);
      const heldOut = stepOf(plan, "exclude-hindi").inputs.heldOut;
      expect(heldOut).toContainEqual(stepOf(plan, "compare").inputs.tests[0]);
    },
  );

  test("at scale small, kunar has train's defaults, and sees no more of the parent's data than the standard parent", () => {
    const plan = gawarbati.plan();
    const [standard, parent, child] = ["parent-standard", "parent-kunar", "kunar"].map(
      (name) => stepOf(plan, name).options,
    );
    expect(child.rehearse).toBe("if-few");
    const rehearsed = (child.maxSteps * sizedDefaults(2944, true, child.rehearse).batchTokens) / 2;
    expect(parent.maxSteps * parent.batchTokens + rehearsed).toBeLessThanOrEqual(
      standard.maxSteps * standard.batchTokens,
    );
  });

  test("runs only the rows asked for, on the child asked for", () => {
    const plan = gawarbati.plan({ child: "ks", systems: "word,transfer-standard" });
    expect(trainingsOf(plan)).toEqual(["parent-standard", "transfer-standard"]);
    expect(stepOf(plan, "compare").options.note).toBe("Kashmiri stands in for Gawarbati.");
    expect(() => gawarbati.plan({ systems: "best" })).toThrow('there is no system "best"');
  });

  test.each(["standard", "optimized"])("at scale paper, %s has OpenNMT-py's parameter count and rates", (name) => {
    const plan = gawarbati.plan({ scale: "paper", systems: "all" });
    const { options, inputs } = stepOf(plan, `parent-${name}`);
    const { size } = stepOf(plan, inputs.vocabulary[0].step).options;
    const specs = weightSpecs({ ...options, sourceSize: size, targetSize: size, sharedVocabulary: true });
    const { pieces, parameters, rates } = openNmt[name];
    expect([size, specs.reduce((sum, { shape }) => sum + countElements(shape), 0)]).toEqual([pieces, parameters]);
    for (const [update, rate] of rates) expect(rateAt(update, options, options.width) / rate).toBeCloseTo(1, 9);
  });

  test("at scale paper, kunar plan passes on a folder of ELAN files and OPUS", async () => {
    const opus = await OpusServer.forThisTest();
    opus.publish("TED2020", "v1", { hi: ["एक"], en: ["one"] });
    const files = { "data/gawarbati/a.eaf": recording(5), "temporal.config.ts": configFile({ opusApi: opus.api }) };
    const experiment = fileURLToPath(new URL("../../experiments/gawarbati.ts", import.meta.url));
    const { steps } = await Project.forThisTest(files).json("plan", experiment, "--set", "scale=paper");
    expect(steps.find(({ kind }) => kind === "opus").corpora).toHaveLength(1);
    expect(steps.map(({ name }) => name)).toContain("read-gawarbati");
  });
});
