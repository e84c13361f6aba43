// Strict, streaming XML. A DOCTYPE is passed over: nothing that it names is fetched, and no entity of its is expanded.
import { SaxesParser } from "saxes";
import { UserError } from "../../plan/errors.ts";
import type { Input } from "./format.ts";
import { maxLineBytes, readText } from "./text.ts";

const maxXmlDepth = 100;

export interface XmlElement {
  /** Without a namespace prefix. Attributes keep theirs, as in "xml:lang". */
  name: string;
  attributes: Record<string, string | undefined>;
  /** Empty for an element around the ones asked for. */
  children: (XmlElement | string)[];
  parent?: XmlElement;
  line: number;
  /** Places in the text: after its start tag, and after its end tag. */
  contentStart: number;
  end: number;
}

/** Yields the outermost elements of these names whole, in batches. Without names, that is the root. */
export async function* xmlElements(input: Input, ...names: string[]): AsyncGenerator<XmlElement[]> {
  const parser = new SaxesParser();
  const refuse = (problem: string): never => {
    throw new UserError(`${input.name}, line ${parser.line}, column ${parser.column}: ${problem}`);
  };
  let finished: XmlElement[] = [];
  let open: XmlElement | undefined;
  let collecting: XmlElement | undefined;
  let [depth, lastTagAt] = [0, 0];
  const limitText = (position: number) => {
    if (position - lastTagAt <= maxLineBytes) return;
    refuse(`a text runs on for more than ${maxLineBytes / 1e6} MB. Look for a bare "&" or an open quote before here.`);
  };
  const passTag = () => {
    limitText(parser.position);
    lastTagAt = parser.position;
  };
  const addText = (text: string) => void (collecting && open!.children.push(text));

  parser.on("error", ({ message }) => {
    const cause = message.replace(/^\d+:\d+: |\.$/g, "");
    const remedy = /entity/.test(cause)
      ? 'Write "&" as "&amp;". Entities from a DOCTYPE are never expanded.'
      : 'The file may be cut short, or have a bare "&" or "<" before here.';
    refuse(`the XML is not well-formed (${cause}). ${remedy}`);
  });
  parser.on("opentag", (tag) => {
    passTag();
    if (++depth > maxXmlDepth) refuse(`elements are nested more than ${maxXmlDepth} deep.`);
    const name = tag.name.slice(tag.name.indexOf(":") + 1);
    const { line, position } = parser;
    open = {
      name,
      attributes: tag.attributes,
      children: [],
      parent: open,
      line,
      contentStart: position,
      end: position,
    };
    if (collecting) open.parent!.children.push(open);
    else if (names.length === 0 || names.includes(name)) collecting = open;
  });
  parser.on("closetag", () => {
    passTag();
    depth--;
    open!.end = parser.position;
    if (open === collecting) {
      finished.push(open!);
      collecting = undefined;
    }
    open = open!.parent;
  });
  parser.on("text", addText);
  parser.on("cdata", addText);

  let written = 0;
  for await (const text of readText(input)) {
    parser.write(text);
    written += text.length;
    limitText(written);
    if (finished.length > 0) yield finished;
    finished = [];
  }
  parser.close();
}

/** The whole document, for formats whose parts refer to each other. */
export async function readXml(input: Input): Promise<XmlElement> {
  const roots: XmlElement[] = [];
  for await (const batch of xmlElements(input)) roots.push(...batch);
  return roots[0]!;
}

export function childrenNamed(element: XmlElement, ...names: string[]): XmlElement[] {
  return element.children.filter(
    (child): child is XmlElement => typeof child !== "string" && names.includes(child.name),
  );
}

export function ancestorNamed({ parent }: XmlElement, name: string): XmlElement | undefined {
  return !parent || parent.name === name ? parent : ancestorNamed(parent, name);
}

/** All the text inside an element. */
export function textOf(node: XmlElement | string | undefined): string {
  return typeof node === "string" ? node : (node?.children.map(textOf).join("") ?? "");
}

const entityNames: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt" };

/** A CR written as itself would be read as LF. */
export const escapeXml = (text: string, special = /[&<>\r\x85\u2028]/g) =>
  text.replace(special, (character) => `&${entityNames[character] ?? `#${character.codePointAt(0)}`};`);

export const notInXml = /[^\t\n\r -\uFFFD]/g;
