// Compiles tensor/bridge.cc against a libtorch, once for each pair of the two.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { installOnce, type Report } from "./cache.ts";
import { installPackages } from "./conda.ts";
import { packageRoot } from "./package-root.ts";
import { findProgram, runProgram } from "./programs.ts";

const onMac = process.platform === "darwin";

export function libraryPath(libtorch: string, name: string): string {
  return join(libtorch, "lib", `lib${name}.${onMac ? "dylib" : "so"}`);
}

export async function compiledBridge(libtorch: string, report?: Report): Promise<string> {
  const source = join(packageRoot, "tensor", "bridge.cc");
  // The size tells an upgraded PyTorch from the one that was in the same folder before.
  const build = `${libtorch} ${statSync(libraryPath(libtorch, "torch_cpu")).size}`;
  const identity = createHash("sha256").update(readFileSync(source)).update(build).digest("hex").slice(0, 12);
  const folder = await installOnce(`bridge-${identity}`, async (target) => {
    const compiler = await findCompiler(report);
    report?.("Compiling the bridge to libtorch (first use only)");
    await mkdir(target);
    await runProgram(
      compiler,
      [source, "-o", join(target, "bridge.node"), ...compilerOptions(libtorch)],
      `Could not compile the bridge to libtorch with ${compiler}. Set CXX to a compiler that knows C++20.`,
    );
  });
  return join(folder, "bridge.node");
}

function compilerOptions(libtorch: string): string[] {
  const packageFolder = (name: string) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
  const includes = [
    join(packageFolder("node-api-headers"), "include"),
    packageFolder("node-addon-api"),
    join(libtorch, "include"),
  ];
  const libraries = ["torch", "torch_cpu", "c10", "torch_cuda"].filter((name) =>
    existsSync(libraryPath(libtorch, name)),
  );
  return [
    ...["-std=c++20", "-O1", "-shared", "-fPIC"],
    ...["-DNAPI_CPP_EXCEPTIONS", "-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS"],
    ...includes.map((folder) => `-I${folder}`),
    // The CUDA library only registers operators, so a linker would otherwise drop it as unused.
    onMac ? "-Wl,-undefined,dynamic_lookup" : "-Wl,--no-as-needed",
    ...[`-L${join(libtorch, "lib")}`, "-Xlinker", "-rpath", "-Xlinker", join(libtorch, "lib")],
    ...libraries.map((name) => `-l${name}`),
  ];
}

async function findCompiler(report?: Report): Promise<string> {
  const candidates = [process.env.CXX, "c++", "g++", "clang++"].flatMap((name) => (name && findProgram(name)) || []);
  const name = onMac ? "clang++" : "g++";
  return (
    candidates.find(isRecentEnough) ??
    join(await installPackages("compiler", [onMac ? "clangxx" : "gxx"], report), "bin", name)
  );
}

/** Clusters often have a compiler that is too old for libtorch's headers. */
function isRecentEnough(compiler: string): boolean {
  const input = "#include <bit>\n#include <span>\nint one = std::bit_cast<int>(1u);\n";
  return spawnSync(compiler, ["-std=c++20", "-fsyntax-only", "-x", "c++", "-"], { input }).status === 0;
}
