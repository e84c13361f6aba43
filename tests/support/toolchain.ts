import { torchEnvironment } from "../../toolchain/libtorch.ts";
import { temporalProgram } from "../../toolchain/temporal.ts";

// Test processes inherit these variables, and so can compute on libtorch themselves.
export default async function setup() {
  const report = (line) => console.error(line);
  await temporalProgram({ report });
  Object.assign(process.env, await torchEnvironment({ device: "cpu", threads: 1, report }));
}
