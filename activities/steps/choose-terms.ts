import { readTexts } from "../../datasets/corpus.ts";
import { countOf, formatCount } from "../../datasets/counts.ts";
import { readStoredEntries, type StoredEntry, writeEntries } from "../../datasets/dictionary/entries.ts";
import { countPairs, Glossary, keyOfTerm, noTermsInTest } from "../../evaluation/terms/glossary.ts";
import { UserError } from "../../plan/errors.ts";
import { seededRandom, shuffle } from "../../tensor/random.ts";
import type { Step } from "../step.ts";

const lengthOf = (term: string) => term.match(/[\p{L}\p{M}\p{N}]/gu)?.length ?? 0;

export const chooseStep: Step<"choose"> = {
  async run(context) {
    const { input, inputs, output, options } = context;
    const { size, minLength, minPairs = 0, maxPairs = Infinity, seed } = options;
    const entries = await readStoredEntries(input("dictionary"));
    const glossary = new Glossary(entries, options.reversed);
    const inTest = new Set((await readTexts(inputs("tests"))).flatMap((row) => glossary.onBothSides(row)));
    if (inTest.size === 0) throw new UserError(noTermsInTest);

    const long = [...inTest].filter(({ source, target }) => Math.min(lengthOf(source), lengthOf(target)) >= minLength);
    const training = { corpora: inputs("seenIn"), reversed: options.seenInReversed };
    const pairs = await countPairs(context, long, training, "onEitherSide");
    const fitting = long.filter((entry) => pairs.get(entry)! >= minPairs && pairs.get(entry)! <= maxPairs);
    if (fitting.length === 0) {
      throw new UserError(
        `the test set holds ${countOf(inTest.size, "term")}, but none within "minLength", "minPairs" and "maxPairs". Widen those.`,
      );
    }
    const chosen = new Set(withoutSynonyms(shuffle(fitting, seededRandom(seed))).slice(0, size));
    const inOrder = entries.filter((entry) => chosen.has(entry));
    await writeEntries(output("dictionary"), inOrder);
    const shortfall = chosen.size < size ? `; no more qualify, though ${formatCount(size)} were asked for` : "";
    const text = `${countOf(chosen.size, "term")} of the ${formatCount(inTest.size)} in the test set${shortfall}`;
    return { text, rows: chosen.size, inTest: inTest.size };
  },
};

/** Entries that share a side would test one word twice. */
function withoutSynonyms(entries: StoredEntry[]): StoredEntry[] {
  const [sources, targets] = [new Set<string>(), new Set<string>()];
  return entries.filter((entry) => {
    const [source, target] = [keyOfTerm(entry.source), keyOfTerm(entry.target)];
    if (sources.has(source) || targets.has(target)) return false;
    sources.add(source);
    targets.add(target);
    return true;
  });
}
