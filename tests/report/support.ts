// Gathered runs, made by hand.
import fc from "fast-check";

const byMetric = (value) => ({ bleu: value, chrf: value, ter: value });

export const alone = { corpus: "urdu", spelling: "roman", models: 1 };
export const child = { ...alone, parent: "parent" };

export function system(name, chrf, more = {}) {
  const scores = { bleu: chrf / 2, chrf, ter: 100 - chrf, rows: 30, ...more };
  const intervals = Object.fromEntries(["bleu", "chrf", "ter"].map((key) => [key, [scores[key] - 1, scores[key] + 1]]));
  return { system: name, testSet: "news", intervals, signatures: byMetric("nrefs:1|tok:13a"), ...scores };
}

/** Two systems differ significantly if they are more than 2 apart. */
export function result(systems, more = {}) {
  const pairs = systems.flatMap((a, index) =>
    systems.slice(index + 1).map((b) => {
      const difference = { bleu: b.bleu - a.bleu, chrf: b.chrf - a.chrf, ter: b.ter - a.ter };
      const p = Object.fromEntries(
        Object.entries(difference).map(([key, gap]) => [key, Math.abs(gap) > 2 ? 0.002 : 0.3]),
      );
      return { first: a.system, second: b.system, difference, p };
    }),
  );
  return {
    title: "news",
    comparison: "compare",
    testSet: { name: "news", sourceLanguage: "ur", targetLanguage: "en" },
    systems,
    pairs,
    notRun: [],
    notes: [],
    histograms: systems.map(({ system }) => ({ system, counts: [9, 6, 5, 4, 3, 2, 1, 0, 0, 0] })),
    sentences: [],
    ...more,
  };
}

export function step(kind, name, needs = [], more = {}) {
  return {
    name,
    label: `${kind} ${name}`,
    kind,
    status: "completed",
    needs,
    options: {},
    files: [],
    fileCount: 0,
    ...more,
  };
}

export const runData = (more = {}) => ({
  run: "trial-1",
  experiment: "trial",
  parameters: {},
  status: "completed",
  updated: "2027-01-01T12:00:00.000Z",
  kunarVersion: "0.1.0",
  results: [],
  terms: [],
  curves: [],
  funnels: [],
  steps: [step("read", "urdu")],
  ...more,
});

/** A run with `text` in every place that a user can fill. */
export function runFilledWith(text) {
  const validation = { update: 10, chrf: 20, perplexity: 9, trainingLoss: 2 };
  const reasons = { [text]: 3 };
  const stage = {
    step: text,
    label: text,
    twins: [text],
    kept: 5,
    heldOut: {},
    reasons,
    byCorpus: [{ corpus: text, kept: 5, reasons }],
  };
  const systems = [
    system(text, 20, { lineage: { ...child, parent: text } }),
    system(`${text}2`, 30, { lineage: alone }),
  ];
  const sentence = {
    row: 0,
    source: text,
    reference: text,
    translations: [{ system: text, translation: text, bleu: 1 }],
  };
  const failure = { label: text, status: "failed", error: text, options: { [text]: text } };
  return runData({
    run: text,
    experiment: text,
    parameters: { [text]: text },
    status: "failed",
    results: [
      result(systems, {
        title: text,
        testSet: { name: text, sourceLanguage: text, targetLanguage: text },
        notes: [text],
        notRun: [{ system: `${text}3`, reason: text }],
        sentences: [sentence],
        bySize: [{ name: text, points: [{ system: text, pairs: 5 }] }],
      }),
    ],
    terms: [
      {
        ...{ step: text, label: text, kind: "contrast", testSet: { name: text }, rows: 9, sentences: 2, terms: 1 },
        measures: [{ name: text, title: text, of: 2 }],
        scores: [{ system: text, members: 1, counts: { [text]: 1 }, intervals: { [text]: [0, 100] } }],
        pairs: [{ first: text, second: text, measure: text, difference: 1, p: 0.5 }],
        notRun: [{ system: text, reason: text }],
        notes: [text],
        commonest: [{ term: text, counterpart: text, cases: 2, hits: [{ system: text, count: 1 }] }],
      },
    ],
    curves: Array(2).fill({
      step: text,
      parent: text,
      ending: "unfinished",
      validations: [validation],
      best: validation,
    }),
    funnels: [[stage]],
    steps: [step("read", text, [], { ...failure, files: [{ name: text, digest: "0" }], fileCount: 1 })],
  });
}

export const syntax = [
  "<script>alert(1)</script>",
  "</pre></title></style><img src=x onerror=alert(1)>",
  "\" onfocus='alert(1)' x=\"",
  "<!--",
  "&amp;",
  "\\input{secret} $x^2_i$ & 5% #1 ~ \\\\ [1em]",
  "**bold** | `code` [link](x) ![image](x)",
  "\n# title",
  "\r",
  "=SUM(A1)",
  ";@x",
  "\t-1+1",
  "\u202e",
  ",",
];

export const awkwardText = fc
  .array(fc.oneof(fc.constantFrom(...syntax), fc.string(), fc.string({ unit: "grapheme", maxLength: 3 })), {
    minLength: 1,
    maxLength: 4,
  })
  .map((parts) => parts.join(""))
  .filter((text) => text !== "");
