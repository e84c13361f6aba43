import { readDescriptionFile } from "../model/description-file.ts";
import { EXPORT_FILES, isExported } from "../model/exporting/exported-model.ts";
import { loadTranslator } from "../model/translating/exported-translator.ts";
import { SearchPool } from "../model/translating/search-pool.ts";
import { batchOn } from "../model/translating/searcher.ts";
import { type Translator, translatorOf } from "../model/translating/translator.ts";
import { report } from "./output.ts";

/** Opens RUN/STEP, or the folder of an exported or a saved model. The search runs in other processes. */
export async function openTranslator(reference: string, threads?: number): Promise<Translator> {
  const folder = await findModelFolder(reference);
  return isExported(folder) ? loadTranslator(folder, { threads }) : openOnLibtorch(folder, threads);
}

export const descriptionIn = (folder: string) =>
  readDescriptionFile(folder, isExported(folder) ? EXPORT_FILES.description : undefined);

// An exported model's folder needs none of what is imported below, and starts sooner without it.

export async function findModelFolder(reference: string): Promise<string> {
  if (isExported(reference)) return reference;
  const { findModel } = await import("../activities/submission/saved-model.ts");
  const { Store } = await import("../store/store.ts");
  return findModel(new Store(), reference).folder;
}

async function openOnLibtorch(folder: string, threads?: number): Promise<Translator> {
  const { loadSettings } = await import("./user-modules.ts");
  const { torchEnvironment } = await import("../toolchain/libtorch.ts");
  const { loadDescription } = await import("../model/saved-model.ts");
  const { device, cores, pytorch } = await loadSettings();
  const description = loadDescription(folder);
  const environment = await torchEnvironment({ device, threads: threads ?? cores, pytorch, report });
  const searcher = await SearchPool.start({ model: { folder, device }, lanes: 1, batch: batchOn(device), environment });
  return translatorOf(description, searcher, () => searcher.free());
}
