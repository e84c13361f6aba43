import fc from "fast-check";
import * as kunar from "kunar";
import { describe, expect, test } from "vitest";
import { stepKinds } from "../../plan/kinds.ts";
import { dependenciesOf } from "../../plan/plan.ts";
import { corpus, namesOf, planOf, splits, stepOf } from "./support.ts";

const { compare, concat, exclude, experiment, filter, model, normalize, pairs, presets } = kunar;
const { read, sample, split, subwords, train, transliterate } = kunar;

const ref = (step, output) => ({ step, output });

describe("a transfer experiment", () => {
  const plan = planOf(() => {
    const urdu = split(transliterate(normalize(corpus())), { dev: 10, test: 10 });
    const hindi = split(exclude(corpus("hindi", "hi"), [urdu]), { dev: 10 });
    const vocabulary = subwords([hindi, urdu], { balance: true });
    const parent = train("parent", hindi, { vocabulary, ...presets.base });
    return compare({ alone: train("alone", urdu), child: train("child", urdu, { from: parent }) }, urdu.test);
  });

  test("shows every step, the implied subwords and initialize too", () => {
    expect(plan.steps.map(({ label }) => label).join(", ")).toBe(
      "read urdu, normalize urdu, transliterate urdu, split urdu, read hindi, exclude hindi, split hindi, " +
        "subwords hindi+urdu, encode hindi, train parent, subwords urdu, encode urdu, train alone, " +
        "initialize child, encode urdu 2, train child, translate alone, translate child, compare",
    );
  });

  test("survives JSON", () => {
    expect(JSON.parse(JSON.stringify(plan))).toEqual(plan);
  });

  test("keeps held-out data from vocabularies and from the parent", () => {
    expect(stepOf(plan, "subwords-hindi+urdu").inputs.corpora).toEqual([
      ref("split-hindi", "train"),
      ref("split-urdu", "train"),
    ]);
    expect(stepOf(plan, "exclude-hindi").inputs.heldOut).toEqual([ref("split-urdu", "dev"), ref("split-urdu", "test")]);
  });

  test("tells compare what each system and its ancestors saw", () => {
    expect(stepOf(plan, "compare").inputs).toMatchObject({
      "seen.0": [ref("split-urdu", "train")],
      "seen.1": [ref("split-hindi", "train"), ref("split-urdu", "train")],
    });
  });

  test("starts the child from its parent's weights, with its own schedule and optimiser", () => {
    const { inputs, options } = stepOf(plan, "child");
    expect(inputs).toMatchObject({ model: [ref("initialize-child", "model")], optimizer: [] });
    expect(options.schedule).toBe("inverse-sqrt");
    expect(options).not.toHaveProperty("layers");
  });

  test("gives a model its corpus's pipelines", () => {
    const kinds = (side) => stepOf(plan, "child").options.sides[side].pipeline.map(({ kind }) => kind);
    expect([kinds("source"), kinds("target")]).toEqual([["normalize", "transliterate"], ["normalize"]]);
  });
});

describe("options", () => {
  const optionsOf = (name, body) => stepOf(planOf(body), name).options;

  test("have their defaults filled in", () => {
    const plan = planOf(() => train("alone", splits()));
    expect(stepOf(plan, "subwords-urdu").options).toEqual({ size: 8000, shared: true, balance: false, seed: 1 });
    expect(stepOf(plan, "alone").options).toMatchObject({ tiedEmbeddings: true, precision: "auto" });
  });

  test("give noam a factor rather than a rate, unless one is chosen", () => {
    const rate = (options) => optionsOf("a", () => train("a", splits(), options)).learningRate;
    expect([rate({ schedule: "noam" }), rate({ schedule: "noam", learningRate: 0.5 })]).toEqual([2, 0.5]);
  });

  test("switch a lossy rule on for one side or both", () => {
    const rules = (options) =>
      Object.values(optionsOf("normalize-urdu", () => normalize(corpus(), options))).map((stage) => stage.rules);
    expect(rules()).toEqual([[], []]);
    expect(rules({ lowercase: "target", digits: true })).toEqual([["digits"], ["digits", "lowercase"]]);
  });

  test("pass a parent's optimiser on only when asked", () => {
    const plan = planOf(() => train("child", splits(), { from: model("run-1/parent"), inherit: true }));
    expect(stepOf(plan, "initialize-child").inputs.optimizer).toEqual([ref("load-parent", "optimizer")]);
    expect(stepOf(plan, "child").inputs.optimizer).toEqual([ref("initialize-child", "optimizer")]);
  });

  test("take the user's own dev corpus", () => {
    const step = stepOf(
      planOf(() => split(corpus(), { dev: corpus("own"), test: 5 })),
      "split-urdu",
    );
    expect(step).toMatchObject({
      options: { dev: 0, test: 5 },
      inputs: { dev: [ref("read-own", "corpus")], test: [] },
    });
  });

  test.each(Object.keys(presets))("accept the preset %s", (name) => {
    const { subwordDropout, rehearse, ...others } = presets[name];
    const options = optionsOf("a", () => train("a", splits(), presets[name]));
    expect(options).toMatchObject({ ...others, subwordDropout: { source: subwordDropout, target: subwordDropout } });
  });
});

describe("names", () => {
  test("default to a source's languages, and pass to derived steps", () => {
    const languages = { source: "ur", target: "en" };
    expect(namesOf(() => filter(read("a", languages)))).toEqual(["read-ur-en", "filter-ur-en"]);
    expect(namesOf(() => pairs([["a", "b"]], languages))).toEqual(["pairs-ur-en"]);
    expect(namesOf(() => filter(concat([corpus("a"), corpus("b")], { name: "all" }))).at(-1)).toBe("filter-all");
  });

  test("are numbered for different work, while the same work is added once", () => {
    const body = () => [5, 5, 6].map((size) => sample(corpus(), { size }));
    expect(namesOf(body)).toEqual(["read-urdu", "sample-urdu", "sample-urdu-2"]);
  });

  test("are unique in any chain of steps, and each input is an output of an earlier step", () => {
    const steps = [filter, normalize, transliterate, (data) => split(data, { dev: 1 }).train, (data) => concat([data])];
    const chain = fc.tuple(fc.constantFrom("a", "a-2", "b"), fc.array(fc.constantFrom(...steps)));
    fc.assert(
      fc.property(fc.array(chain, { minLength: 1 }), (chains) => {
        const plan = planOf(() => chains.map(([name, rest]) => rest.reduce((data, step) => step(data), corpus(name))));
        const earlier = new Map();
        for (const step of plan.steps) {
          expect(earlier.has(step.name)).toBe(false);
          expect([...earlier.keys()]).toEqual(expect.arrayContaining(dependenciesOf(step)));
          for (const input of Object.values(step.inputs).flat())
            expect(earlier.get(input.step)).toContain(input.output);
          earlier.set(step.name, stepKinds[step.kind].outputs);
        }
      }),
      { numRuns: 30 },
    );
  });
});

describe("parameters", () => {
  const declared = { size: 100, data: "here", fast: false, scale: ["small", "paper"] };
  const sweep = experiment("sweep", declared, ({ size }) => sample(corpus(), { size }));

  test("have defaults, and a list's is its first choice", () => {
    expect(sweep.plan().parameters).toEqual({ size: 100, data: "here", fast: false, scale: "small" });
  });

  test("are set from text, and keep their types", () => {
    const plan = sweep.plan({ size: "2e3", data: "7", fast: "true", scale: "paper" });
    expect(plan.parameters).toEqual({ size: 2000, data: "7", fast: true, scale: "paper" });
    expect(stepOf(plan, "sample-urdu").options.size).toBe(2000);
  });

  test.each([
    [{ sise: "1" }, 'experiment sweep has no parameter "sise". Did you mean "size"?'],
    [{ language: "ur" }, "Choose from: size, data, fast, scale."],
    [{ size: "many" }, "--set size=many: expected a number."],
    [{ size: "" }, "--set size=: expected a number."],
    [{ fast: "yes" }, "--set fast=yes: choose from true, false."],
    [{ scale: "huge" }, "--set scale=huge: choose from small, paper."],
  ])("refuse %j", (settings, message) => {
    expect(() => sweep.plan(settings)).toThrow(message);
  });
});
