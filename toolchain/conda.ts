import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "../plan/errors.ts";
import { cacheFolder, installOnce, type Report } from "./cache.ts";
import { findProgram, runProgram } from "./programs.ts";

const MICROMAMBA_VERSION = "2.9.0-0";
const MICROMAMBA_RELEASE = `https://github.com/mamba-org/micromamba-releases/releases/download/${MICROMAMBA_VERSION}`;

const condaPlatforms: Record<string, string> = {
  "linux-x64": "linux-64",
  "linux-arm64": "linux-aarch64",
  "darwin-x64": "osx-64",
  "darwin-arm64": "osx-arm64",
};

/** Installs conda-forge packages into the cache folder `name`, once, and returns that folder. */
export function installPackages(name: string, packages: string[], report?: Report, variables = {}): Promise<string> {
  return installOnce(name, async (folder) => {
    const micromamba = findProgram("micromamba") ?? (await installMicromamba(report));
    report?.(`Installing ${name} from conda-forge into ${cacheFolder()} (first use only)`);
    const started = Date.now();
    const ticker = setInterval(
      () => report?.(`Still installing ${name}: ${Math.round((Date.now() - started) / 1000)} s`),
      15_000,
    );
    const location = ["--root-prefix", join(cacheFolder(), "conda"), "--prefix", folder];
    await runProgram(
      micromamba,
      ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", ...location, ...packages],
      `Could not install ${name} from conda-forge. Check the network and the free space in ${cacheFolder()}.`,
      variables,
    ).finally(() => clearInterval(ticker));
  });
}

async function installMicromamba(report?: Report): Promise<string> {
  const platform = condaPlatforms[`${process.platform}-${process.arch}`];
  if (!platform) throw new UserError("Kunar runs on Linux and macOS, on x64 or arm64. On Windows, use WSL2.");
  const folder = await installOnce(`micromamba-${MICROMAMBA_VERSION}`, async (target) => {
    report?.(`Downloading micromamba ${MICROMAMBA_VERSION} (first use only)`);
    await downloadProgram(`${MICROMAMBA_RELEASE}/micromamba-${platform}`, target, "micromamba");
  });
  return join(folder, "micromamba");
}

/** Saves a program only if it matches the checksum that is published beside it. */
export async function downloadProgram(url: string, folder: string, name: string): Promise<void> {
  const remedy = `Try again, or put ${name} on the PATH yourself.`;
  const download = async (address: string) => {
    try {
      const response = await fetch(address);
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      return Buffer.from(await response.arrayBuffer());
    } catch (error) {
      throw new UserError(`Could not download ${address} (${(error as Error).message}). ${remedy}`);
    }
  };
  const program = await download(url);
  const checksum = (await download(`${url}.sha256`)).toString();
  if (!checksum.startsWith(createHash("sha256").update(program).digest("hex"))) {
    throw new UserError(`The download of ${url} does not match its checksum. ${remedy}`);
  }
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, name), program, { mode: 0o755 });
}
