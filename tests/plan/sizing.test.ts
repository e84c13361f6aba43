import { presets, train } from "kunar";
import { expect, test } from "vitest";
import { architectureOptions, architectureSchema } from "../../plan/architecture.ts";
import { sizedDefaults, sizedOptions, sizingFingerprint } from "../../plan/sizing.ts";
import { planOf, splits, stepOf } from "./support.ts";

const sizes = architectureOptions.filter((option) => option !== "tiedEmbeddings");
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
  expect(planned({ ...presets.tiny, warmup: undefined }).sizing).toBe(sizingFingerprint);
  expect(planned(presets.tiny).sizing).toBeUndefined();
});

test("Noam's schedule brings its own factor and warm-up", () => {
  expect(planned({ schedule: "noam" })).toMatchObject({ learningRate: 2, warmup: 8000 });
});

test("one given size fixes the whole shape", () => {
  expect(planned({ layers: 1 })).toMatchObject(architectureSchema.parse({ layers: 1 }));
});

test.each(Object.keys(presets))("the preset %s leaves nothing open", (name) => {
  expect(leftOpen(presets[name])).toEqual([]);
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
