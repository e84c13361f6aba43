import { expect, test } from "vitest";
import { sampleOf } from "../../activities/steps/export.ts";
import { makeCorpus } from "../support/step.ts";

test("a large corpus does not crowd a small one out of a shortlist's sample", async () => {
  const [small, large] = [await makeCorpus([["a", "b"]]), await makeCorpus(Array(50).fill(["c", "d"]))];
  expect((await sampleOf([small, large], 6)).map(({ source }) => source)).toEqual(["a", "c", "c", "c"]);
});
