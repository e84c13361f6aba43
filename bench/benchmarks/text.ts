import type { Benchmark } from "../benchmark.ts";
import { sampleText } from "../sample-text.ts";
import { checkAgreement, race } from "../text-race.ts";

const benchmark: Benchmark = async (context) => {
  const hindi = { kind: "Hindi", lines: sampleText("hi", 90_000, context.data) };
  const normalize = { ...hindi, task: "normalize", name: "normalise" } as const;
  const results = [
    await race(context, { ...normalize, peerName: "Indic NLP Library, same rules", setting: "same" }),
    // Kunar still tidies spaces and converts to NFC here, and the library does not.
    await race(context, { ...normalize, peerName: "Indic NLP Library alone", setting: "alone" }),
  ];
  checkAgreement(context, "normalize");

  for (const [language, kind] of [
    ["hi", "Hindi"],
    ["ur", "Urdu"],
  ] as const) {
    const lines = sampleText(language, 10_000, context.data);
    const name = `transliterate ${kind}`;
    results.push(
      await race(context, { name, kind, lines, task: "transliterate", peerName: "Aksharamukha", setting: language }),
    );
  }
  return results;
};

export default benchmark;
