// XLIFF 1.2 and 2. Suggestions from a translation memory (alt-trans, matches) are not translations.
import { segmentText, unitFormat } from "./translation-units.ts";
import { ancestorNamed, childrenNamed, type XmlElement, xmlElements } from "./xml.ts";

type Segment = [source: XmlElement | undefined, target: XmlElement | undefined];

const sidesOf = (element: XmlElement): Segment => [
  childrenNamed(element, "source")[0],
  childrenNamed(element, "target")[0],
];

function sentenceMarks(element: XmlElement | undefined): XmlElement[] {
  if (element?.name === "mrk" && element.attributes.mtype === "seg") return [element];
  return element ? childrenNamed(element, "mrk", "g").flatMap(sentenceMarks) : [];
}

function segmentsOf(unit: XmlElement): Segment[] {
  if (unit.name === "unit") return childrenNamed(unit, "segment").map(sidesOf);
  const whole = sidesOf(unit);
  const [sources, targets] = [sentenceMarks(childrenNamed(unit, "seg-source")[0]), sentenceMarks(whole[1])];
  const marked = sources.map(
    (mark): Segment => [mark, targets.find(({ attributes }) => attributes.mid === mark.attributes.mid)],
  );
  return targets.length > 0 && marked.filter(([, target]) => target).length === targets.length ? marked : [whole];
}

export const xliff = unitFormat("xliff", /\.(xlf|xliff|sdlxliff|mqxliff|mxliff)$/, async function* (input) {
  let count = 0;
  for await (const batch of xmlElements(input, "trans-unit", "unit")) {
    yield batch.flatMap((unit) => {
      const [file, root] = ["file", "xliff"].map((name) => ancestorNamed(unit, name)?.attributes ?? {});
      const languages = [file!["source-language"] ?? root!.srcLang, file!["target-language"] ?? root!.trgLang];
      return segmentsOf(unit).map((sides) => ({
        id: unit.attributes.id ? `${++count}#${unit.attributes.id}` : String(++count),
        document: file!.original,
        variants: sides.map((side, index) => ({
          language: side?.attributes["xml:lang"] ?? languages[index] ?? "",
          text: segmentText(side),
        })),
      }));
    });
  }
});
