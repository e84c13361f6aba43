import type { Benchmark } from "../benchmark.ts";
import { sampleText } from "../sample-text.ts";
import { checkAgreement, outputOf, race } from "../text-race.ts";

const SIZE = 16_000;

const benchmark: Benchmark = async (context) => {
  const lines = (["hi", "en"] as const).flatMap((language) => sampleText(language, 100_000, context.data));
  const both = { lines, kind: "Hindi and English", peerName: "SentencePiece" };
  const learning = await race(context, { ...both, name: `learn ${SIZE} pieces`, task: "learn", setting: `${SIZE}` });
  const model = outputOf(context.folder, "learn", "ours");
  const encoding = await race(context, { ...both, name: "encode", task: "encode", setting: model });
  checkAgreement(context, "encode");
  return [learning, encoding];
};

export default benchmark;
