import { formatCount } from "../../datasets/counts.ts";
import { fetchFile } from "../../model/published/hub.ts";
import { importMarian } from "../../model/published/import-marian.ts";
import { downloadsOf, type PretrainedOptions } from "../../plan/steps/pretrained.ts";
import type { Step, StepContext } from "../step.ts";

/** Its `seen` output stays empty, which says that its training data is unknown. */
export const pretrainedStep: Step<"pretrained"> = {
  async run({ options, files, output, withDownloadFolder, record }) {
    const onRetry = (message: string) => record({ type: "retry", message });
    const fetched = await fetchPretrained(options, withDownloadFolder, "kunar resume", onRetry);
    const given = { ...options.published!, source: options.source, target: options.target };
    const { description, parameters } = await importMarian([...files, ...fetched], output("model"), given);
    const { sides, published } = description;
    const text =
      `${published.name} at ${published.revision}: ${sides.source.language} to ${sides.target.language}, ` +
      `${formatCount(parameters)} parameters, licence ${published.licence ?? "not stated"}`;
    return { text, ...published, parameters };
  },
};

/** For the step, or ahead of it. `command` is the one that tries again. */
export async function fetchPretrained(
  options: PretrainedOptions,
  withDownloadFolder: StepContext<"pretrained">["withDownloadFolder"],
  command: string,
  onRetry: (message: string) => void,
) {
  const fetched: { name: string; path: string }[] = [];
  for (const { file, address } of downloadsOf(options)) {
    const model = { hub: options.download!.hub, ...options.published! };
    const path = await withDownloadFolder(address, (folder, signal) =>
      fetchFile(model, file, folder, { command, signal, onRetry: (cause) => onRetry(`${file.name}: ${cause}`) }),
    );
    fetched.push({ name: file.name, path });
  }
  return fetched;
}
