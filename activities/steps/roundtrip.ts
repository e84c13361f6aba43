import { mapRows } from "../../datasets/corpus.ts";
import { chrf } from "../../metrics/chrf.ts";
import { keepOrDrop } from "./part-by-part.ts";
import { translationsOfPart } from "./part-translations.ts";

const dropped = { reason: "round trip" };

export const roundtripStep = keepOrDrop<"roundtrip">(async ({ input, options }, part) => {
  const again = await translationsOfPart(part, input("translations"));
  const metric = chrf({});
  return mapRows(part, ["target"], ({ target }, row) =>
    metric.score(metric.statistics(again[row]!, [target])) >= options.minChrf ? "corpus" : dropped,
  );
});
