// The process in which `kunar translate` runs a saved model on libtorch.
import { loadTorchTranslator } from "../model/torch-translator.ts";
import { endQuietlyOnClosedPipe, reportFailure } from "./output.ts";
import { type LineOptions, translateInput } from "./translate-input.ts";

export interface TranslateOrder extends LineOptions {
  folder: string;
  device: string;
}

endQuietlyOnClosedPipe();
try {
  const { folder, device, ...options } = JSON.parse(process.argv[2]!) as TranslateOrder;
  await translateInput(loadTorchTranslator(folder, { device }), options);
} catch (error) {
  reportFailure(error);
}
