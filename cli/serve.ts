import { parseOptions } from "../plan/options.ts";
import { readKey } from "../serve/access.ts";
import { serveModel } from "../serve/server.ts";
import { serveSchema } from "../serve/settings.ts";
import { descriptionIn, findModelFolder, openTranslator } from "./open-translator.ts";
import { type OutputOptions, printResult, report } from "./output.ts";

const SIGNALS = ["SIGINT", "SIGTERM"];

export async function serveCommand(reference: string, { json, ...flags }: OutputOptions): Promise<void> {
  const settings = parseOptions("serve", serveSchema, flags);
  const key = readKey(settings);
  const folder = await findModelFolder(reference);
  const description = descriptionIn(folder);
  const translator = await openTranslator(folder, settings.threads);
  const { url, offer, close } = await serveModel(translator, description, { ...settings, key, report });

  // The searching processes end with this one, even in the middle of a batch. A second signal does not wait.
  function stop(): void {
    for (const signal of SIGNALS) process.off(signal, stop);
    void close().then(() => process.exit());
  }
  for (const signal of SIGNALS) process.on(signal, stop);

  const [source, targets] = [offer.source.code, offer.targets.map(({ code }) => code)];
  printResult({ json }, { url, source, targets, keyRequired: key !== undefined }, () => url);
  for (const warning of offer.warnings) report(`warning: ${warning}`);
  const clients = key === undefined ? "programs on this machine" : "clients that send the key";
  report(`Translating ${source} into ${targets.join(", ")} for ${clients}. Open the address to try it. Ctrl-C stops.`);
}
