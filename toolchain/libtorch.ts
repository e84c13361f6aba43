import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../plan/errors.ts";
import { allocatorVariables } from "./allocator.ts";
import { compiledBridge, libraryPath } from "./bridge.ts";
import type { Report } from "./cache.ts";
import { installPackages } from "./conda.ts";
import { hasCard } from "./device.ts";

const LIBTORCH_VERSION = "2.14.1";
const ASSUMED_CUDA_VERSION = "12.9";
const OLDEST_MINOR_VERSION = 10;

export interface TorchSettings {
  device: string;
  threads: number;
  /** A folder with PyTorch's `include` and `lib`, to use instead of Kunar's own libtorch. */
  pytorch?: string;
  report?: Report;
}

/** The variables that a process needs from its start in order to compute on libtorch. Installs what is missing. */
export async function torchEnvironment(settings: TorchSettings): Promise<Record<string, string>> {
  const libtorch = settings.pytorch ? checkedInstallation(resolve(settings.pytorch)) : await installLibtorch(settings);
  return {
    KUNAR_BRIDGE: await compiledBridge(libtorch, settings.report),
    ...preloadedRuntime(libtorch),
    OMP_NUM_THREADS: String(settings.threads),
    MKL_NUM_THREADS: String(settings.threads),
    // Idle threads spin briefly: long enough to span the gap between two operators, not to starve other programs.
    KMP_BLOCKTIME: "1",
    ...allocatorVariables,
    // oneDNN keeps a kernel for each shape, and batches come in thousands of shapes.
    ONEDNN_PRIMITIVE_CACHE_CAPACITY: "64",
    LRU_CACHE_CAPACITY: "64",
  };
}

function installLibtorch({ device, report }: TorchSettings): Promise<string> {
  const build = device === "cpu" ? "cpu" : "cuda";
  // The solver takes the CUDA version from the driver, which a login node lacks.
  const needsVersion = build === "cuda" && !hasCard() && !process.env.CONDA_OVERRIDE_CUDA;
  const variables = needsVersion ? { CONDA_OVERRIDE_CUDA: ASSUMED_CUDA_VERSION } : {};
  const packages = [`libtorch=${LIBTORCH_VERSION}=${build}*`];
  return installPackages(`libtorch-${LIBTORCH_VERSION}-${build}`, packages, report, variables);
}

function checkedInstallation(folder: string): string {
  if (!existsSync(libraryPath(folder, "torch_cpu")) || !existsSync(join(folder, "include", "ATen"))) {
    throw new UserError(`${folder} is no PyTorch installation. Name the folder that holds its include/ and lib/.`);
  }
  const header = join(folder, "include", "torch", "headeronly", "version.h");
  const version = existsSync(header) ? readFileSync(header, "utf8") : "";
  const part = (name: string) => Number(new RegExp(`#define TORCH_VERSION_${name} (\\d+)`).exec(version)?.[1]);
  if (part("MAJOR") > 2 || part("MINOR") >= OLDEST_MINOR_VERSION) return folder;
  throw new UserError(`The PyTorch in ${folder} is too old. Kunar needs 2.${OLDEST_MINOR_VERSION} or later.`);
}

/** conda-forge's libtorch needs its own libstdc++, which must be loaded before Node loads the system's. */
function preloadedRuntime(libtorch: string): Record<string, string> {
  const runtime = join(libtorch, "lib", "libstdc++.so.6");
  if (!existsSync(runtime)) return {};
  const before = (value: string, name: string) => ({ [name]: [value, process.env[name]].filter(Boolean).join(":") });
  // LD_PRELOAD splits at spaces, so such a path has to be found through the search path.
  return runtime.includes(" ")
    ? { ...before("libstdc++.so.6", "LD_PRELOAD"), ...before(join(libtorch, "lib"), "LD_LIBRARY_PATH") }
    : before(runtime, "LD_PRELOAD");
}
