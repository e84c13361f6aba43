import { countRows, countRowsBefore, listParts } from "../../datasets/corpus.ts";
import { checkWasRun, readTranslations } from "../../evaluation/translations.ts";
import { UserError } from "../../plan/errors.ts";
import { rememberLast } from "./remember.ts";

/** A file of translations, and the rows that it has those of. */
interface Stretch {
  file: string;
  start: number;
  end: number;
}

const rememberStretches = rememberLast<Stretch[]>();

async function stretchesOf(translations: string): Promise<Stretch[]> {
  const stretches: Stretch[] = [];
  for (const file of listParts(translations)) {
    const start = stretches.at(-1)?.end ?? 0;
    stretches.push({ file, start, end: start + (await countRows(file)) });
  }
  return stretches;
}

/** The translations of one part's rows. A corpus and its translations are cut into parts differently. */
export async function translationsOfPart(part: string, translations: string): Promise<string[]> {
  checkWasRun(translations);
  const [first, rows] = [await countRowsBefore(part), await countRows(part)];
  const all = await rememberStretches(translations, () => stretchesOf(translations));
  const own = all.filter(({ start, end }) => end > first && start < first + rows);
  const texts = await readTranslations(own.map(({ file }) => file));
  const skipped = first - (own[0]?.start ?? first);
  if (texts.length - skipped < rows) throw new UserError("there are fewer translations than rows.");
  return texts.slice(skipped, skipped + rows);
}
