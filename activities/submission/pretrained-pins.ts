// An experiment keeps the revision of a published model that it was first given, for as long as it asks for the same.
import { readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fetchText, HubUnreachable, hubAddress, listFiles } from "../../model/published/hub.ts";
import { checkSize, textReaderOf } from "../../model/published/import-marian.ts";
import { chooseFiles, DESCRIBING_FILES, describeMarian, readSettings } from "../../model/published/marian-files.ts";
import { UserError } from "../../plan/errors.ts";
import type { PretrainedOptions, PretrainedRequest } from "../../plan/steps/pretrained.ts";
import { digestOf } from "../../store/digest.ts";
import { type FoundFile, hashUserFile } from "../../store/files.ts";
import type { Store } from "../../store/store.ts";
import { earlierSteps } from "./earlier-steps.ts";

type Pin = Required<Pick<PretrainedOptions, "published" | "facts" | "download">>;

export async function pinPretrained(
  store: Store,
  experiment: string,
  request: PretrainedRequest,
  configuredHub: string,
): Promise<{ options: PretrainedOptions; files?: FoundFile[] }> {
  const { reference } = request;
  if (statSync(reference, { throwIfNoEntry: false })?.isDirectory()) return pinFolder(store, request);
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(reference)) {
    throw new UserError(
      `"${reference}" is neither a folder nor a name such as "Helsinki-NLP/opus-mt-hi-en". Paths start at ${process.cwd()}.`,
    );
  }
  const hub = hubAddress(configuredHub);
  const { published, facts, download } =
    earlierPin(store, request, experiment) ??
    (await askHub(hub, request).catch((error) => {
      // Without a network, what another experiment fetched will do.
      const borrowed = error instanceof HubUnreachable && earlierPin(store, request);
      if (!borrowed) throw error;
      return borrowed;
    }));
  return { options: { ...request, published, facts, download: { ...download, hub } } };
}

async function pinFolder(store: Store, request: PretrainedRequest) {
  if (request.revision) throw new UserError(`${request.reference} is a folder, which has no "revision". Leave it out.`);
  const folder = resolve(request.reference);
  const present = readdirSync(folder);
  const read = textReaderOf(present.map((name) => ({ name, path: join(folder, name) })));
  const files: FoundFile[] = [];
  for (const name of chooseFiles(present, readSettings(read))) {
    checkSize(name, statSync(join(folder, name)).size);
    files.push(await hashUserFile(store, name, join(folder, name)));
  }
  // The folders of Hugging Face's own cache say what they hold.
  const [, owner, name, commit] = /\/models--([^/]+?)--([^/]+)\/snapshots\/([0-9a-f]{40})$/.exec(folder) ?? [];
  const published = commit
    ? { name: `${owner}/${name}`, revision: commit }
    : { name: basename(folder), revision: `files-${digestOf(files.map(({ digest }) => digest)).slice(0, 12)}` };
  return { options: { ...request, published, facts: describeMarian(read) }, files };
}

async function askHub(hub: string, { reference: name, revision = "main" }: PretrainedRequest): Promise<Pin> {
  const { commit, files: listed } = await listFiles({ hub, name, revision });
  const present = listed.map((file) => file.name);
  const texts = new Map<string, string>();
  for (const file of DESCRIBING_FILES.filter((other) => present.includes(other))) {
    texts.set(file, await fetchText({ hub, name, revision: commit }, file));
  }
  const read = (file: string) => texts.get(file);
  const files = chooseFiles(present, readSettings(read)).map((file) => listed[present.indexOf(file)]!);
  for (const file of files) checkSize(file.name, file.bytes ?? 0);
  return { published: { name, revision: commit }, facts: describeMarian(read), download: { hub, files } };
}

function earlierPin(store: Store, { reference, revision }: PretrainedRequest, experiment?: string): Pin | undefined {
  for (const { options } of earlierSteps(store, "pretrained", experiment)) {
    if (!options.download || options.reference !== reference) continue;
    if ([options.revision, options.published!.revision].includes(revision)) return options as Pin;
  }
  return undefined;
}
