// What the report makes of tags, back-translation, pre-training and training sizes.
import { backTranslate, compare, concat, pretrain, read, reverse, sample, split, tag, train } from "kunar";
import { expect, test } from "vitest";
import { gatherRun } from "../../report/data/gather.ts";
import { identifyDevSet, lineageOfSystem } from "../../report/data/lineage.ts";
import { readRecord } from "../../report/data/record.ts";
import { plainText, resultFindings, runFindings } from "../../report/findings.ts";
import { subjectsOf } from "../../report/mlflow/systems.ts";
import { drawPage } from "../../report/page/page.ts";
import { planOf, splits, stepOf } from "../plan/support.ts";
import { newStore } from "../support/stores.ts";
import { stageRun } from "./staged-run.ts";
import { result, system } from "./support.ts";

const plan = planOf(() => {
  const [law, news] = [splits("law", "fr", "de-CH"), splits("news", "fr", "de")];
  const text = read("mono.txt", { name: "mono", language: "de-CH" });
  const synthetic = backTranslate(train("backward", reverse(law)), text);
  const tagged = train("tagged", tag(law, "<ch>"), { mix: [{ data: tag(news, "<de>") }] });
  const systems = {
    alone: train("alone", law),
    back: train("back", law, { mix: [{ data: synthetic }] }),
    bart: train("bart", law, { from: pretrain("denoiser", text) }),
    ch: tag(tagged, "<ch>"),
    de: tag(tagged, "<de>"),
    joined: train("joined", split(concat([law.train, synthetic]), { dev: law.dev })),
  };
  return compare(systems, law.test);
});

test("findings name the aid, and set no system under another tag against one without", () => {
  const chrfs = { alone: 50, back: 60, bart: 64, ch: 70, de: 41, joined: 45 };
  const systems = Object.entries(chrfs).map(([name, chrf]) =>
    system(name, chrf, { lineage: lineageOfSystem(plan, plan.steps.at(-1), name) }),
  );
  expect(
    resultFindings(result(systems))
      .slice(1)
      .map(({ headline, detail }) => plainText([...headline, " ", ...detail])),
  ).toEqual([
    "Pre-training helped. Against the same corpus without it, bart gains 14.0 chrF over alone.",
    "Transfer by mixing helped. Against the same corpus on its own, ch gains 20.0 chrF over alone.",
    "Back-translation helped. Against the same corpus on its own, back gains 10.0 chrF over alone.",
  ]);
});

test("trainings share a chart only if they do one task on one dev set", () => {
  const devSetOf = (name) => identifyDevSet(plan, stepOf(plan, name));
  const trainings = plan.steps.filter(({ kind }) => kind === "train").map(({ name }) => name);
  expect(trainings.filter((name) => devSetOf(name) !== devSetOf("alone"))).toEqual(["backward", "denoiser"]);
});

test("MLflow keeps one model's scores under two tags apart", () => {
  expect(subjectsOf(plan).filter(({ entries }) => entries.length > 1)).toEqual([]);
});

test("the curve by size has the pairs that were trained on, and a run that never started is prepared", async () => {
  const store = newStore();
  const sized = planOf(() => {
    const data = splits();
    const [large, small] = [9000, 50].map((size) => train(`n${size}`, sample(data, { size })));
    return compare({ large, small }, data.test, { curve: true });
  });
  const staged = await stageRun(store, sized);
  const gather = () => gatherRun(readRecord(store, staged.run));
  expect(plainText(runFindings(await gather())[0].headline)).toContain("This run is prepared");

  staged.start("n50");
  for (const name of ["n50", "n9000"]) staged.validate([1, 2], name);
  await staged.finish("encode-urdu", { rows: 700 });
  await staged.finish("encode-urdu-2", { rows: 48 });
  await staged.finishComparison([60, 30]);
  const data = await gather();
  expect(data.results[0].bySize[0].points).toEqual([
    { system: "small", pairs: 48 },
    { system: "large", pairs: 700 },
  ]);
  const page = drawPage(data);
  expect(page.match(/class="whisker/g)).toHaveLength(4);
  expect(page.match(/class="card curve together"/g)).toHaveLength(1);
});
