import { normalize, presets, read, split, train } from "kunar";
import { describe, expect, test } from "vitest";
import { architectureSchema } from "../../plan/architecture.ts";
import { rehearses, sizedDefaults, sizedOptions, sizingFingerprint } from "../../plan/sizing.ts";
import { planOf, splits, stepOf } from "./support.ts";

const sizes = ["layers", "width", "heads", "feedForward"];
const planned = (options) =>
  stepOf(
    planOf(() => train("a", splits(), options)),
    "a",
  ).options;
const leftOpen = (options) => [...sizes, ...sizedOptions].filter((option) => !(option in planned(options)));

test("a plan leaves open only what the user did not give", () => {
  expect(leftOpen({})).toEqual([...sizes, ...sizedOptions]);
  expect(leftOpen({ dropout: 0 })).toEqual(leftOpen({}).filter((option) => option !== "dropout"));
});

test("the tables are part of the key only where something is left to them", () => {
  expect(planned({ ...presets.tiny, warmup: undefined }).sizing).toBe(sizingFingerprint());
  expect(planned(presets.tiny).sizing).toBeUndefined();
});

test("a training without rehearsal keeps the key that it had in the first release", () => {
  expect(planned({}).sizing).toBe("e4305c1d");
});

describe("rehearsal", () => {
  const corpus = (source, target = "en", prepare = (rows) => rows) =>
    split(prepare(read(`${source}.tsv`, { source, target })), { dev: 10 });
  function child(options, parentData = () => corpus("hi")) {
    const plan = planOf(() => {
      const from = train("parent", parentData(), { ...presets.small, maxLength: 40 });
      train("child", corpus("ur"), { from, ...(typeof options === "function" ? options() : options) });
    });
    const step = stepOf(plan, "child");
    return { ...step.options, encoded: step.inputs.tokens.map(({ step }) => stepOf(plan, step).options.maxLength) };
  }

  test("by default a child has the pairs that its parent trained on, in case its own are few", () => {
    expect(child({})).toMatchObject({ rehearse: "if-few", weights: [1, 1], encoded: [192, 40] });
    expect([2944, 15_000].map((pairs) => rehearses(pairs, "if-few"))).toEqual([true, false]);
    expect(sizedDefaults(2944, true, "if-few").dropout).toBeLessThan(sizedDefaults(2944, true).dropout);
    expect(sizedDefaults(15_000, true, "if-few")).toEqual(sizedDefaults(15_000, true));
  });

  test.each([
    ["it is turned off", { rehearse: false }],
    ["a preset is used", presets.small],
    ["the user mixes", () => ({ mix: [{ data: corpus("mr") }] })],
    ["the parent writes another variety", {}, () => corpus("hi", "en-IN")],
    ["the parent writes lower case", {}, () => corpus("hi", "en", (rows) => normalize(rows, { lowercase: true }))],
    ["parent and child have one corpus", {}, () => corpus("ur")],
  ])("there is none if %s", (_, options, parentData = undefined) => {
    expect(child(options, parentData).rehearse).toBeUndefined();
  });

  test("when asked for, it happens at any size or is an error", () => {
    expect(rehearses(1e6, child({ rehearse: true }).rehearse)).toBe(true);
    expect(() => child({ rehearse: true }, () => corpus("hi", "de"))).toThrow(/translates into en/);
    expect(() => planned({ rehearse: true })).toThrow(/needs a parent that this experiment trains/);
  });
});

test("Noam's schedule brings its own factor and warm-up", () => {
  expect(planned({ schedule: "noam" })).toMatchObject({ learningRate: 2, warmup: 8000 });
});

test("one given size fixes the whole shape", () => {
  expect(planned({ layers: 1 })).toMatchObject(architectureSchema.parse({ layers: 1 }));
});

test.each(Object.keys(presets))("the preset %s leaves nothing open that its model has", (name) => {
  expect(leftOpen(presets[name])).toEqual(name === "lstm" ? ["heads", "feedForward"] : []);
});

test.each([false, true])("any amount of data gives every open option a value (a parent: %s)", (hasParent) => {
  for (let pairs = 1; pairs < 1e10; pairs *= 2) {
    const sized = sizedDefaults(pairs, hasParent);
    expect(leftOpen({}).filter((option) => sized[option] === undefined)).toEqual([]);
    expect(sized.width % sized.heads).toBe(0);
  }
});

test("more data gets a larger model and less dropout", () => {
  const [few, many] = [1000, 1e8].map((pairs) => sizedDefaults(pairs, false));
  expect(many.layers * many.width).toBeGreaterThan(few.layers * few.width);
  expect(many.dropout).toBeLessThan(few.dropout);
});
