import { segmentText, unitFormat } from "./translation-units.ts";
import { childrenNamed, xmlElements } from "./xml.ts";

export const tmx = unitFormat("tmx", /\.tmx$/, async function* (input) {
  let count = 0;
  for await (const batch of xmlElements(input, "tu")) {
    yield batch.map((unit) => ({
      id: unit.attributes.tuid ? `${++count}#${unit.attributes.tuid}` : String(++count),
      variants: childrenNamed(unit, "tuv").map((variant) => ({
        // TMX 1.1 has no "xml:".
        language: variant.attributes["xml:lang"] ?? variant.attributes.lang ?? "",
        text: segmentText(childrenNamed(variant, "seg")[0]),
      })),
    }));
  }
});
