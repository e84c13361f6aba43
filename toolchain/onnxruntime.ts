import { installOnce, type Report } from "./cache.ts";
import { kunarPackage } from "./package-root.ts";
import { runProgram } from "./programs.ts";

/**
 * npm leaves onnxruntime-node out where its install script cannot download a CUDA library, which Kunar does not use.
 * This installs it without that script, and returns the folder that has it in its node_modules.
 */
export function installOnnxRuntime(report?: Report): Promise<string> {
  const version = kunarPackage().optionalDependencies["onnxruntime-node"];
  return installOnce(`onnxruntime-node-${version}`, (folder) => {
    report?.(`Installing onnxruntime-node ${version} into ${folder} (first use only)`);
    const flags = ["--prefix", folder, "--global=false", "--ignore-scripts", "--no-audit", "--no-fund"];
    return runProgram("npm", ["install", ...flags, `onnxruntime-node@${version}`], "npm could not install it");
  });
}
