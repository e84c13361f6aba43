import { torchEnvironment } from "../../toolchain/libtorch.ts";
import { temporalProgram } from "../../toolchain/temporal.ts";

// Test processes inherit these variables, and so can compute on libtorch themselves.
export default async function setup() {
  const report = (line) => console.error(line);
  await temporalProgram({ report });
  const { KUNAR_TEST_DEVICE: device = "cpu", KUNAR_TEST_PYTORCH: pytorch } = process.env;
  Object.assign(process.env, await torchEnvironment({ device, pytorch, threads: 1, report }));
}
