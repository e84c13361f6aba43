// Whole commands, start-up included: `kunar align` against NLTK's Gale-Church.
import { join } from "node:path";
import { type Benchmark, compareRates, type Result } from "../benchmark.ts";
import { type LineLink, scoreLinks } from "../link-scores.ts";
import { installPeer, kunar, peerFile, run } from "../programs.ts";
import { sampleText, writeLines } from "../sample-text.ts";
import { testArticles } from "../textberg.ts";

const NLTK = { name: "nltk", conda: [], pip: [["nltk==3.9.1"]] };
const peerName = "NLTK Gale-Church";
/** The peer's time is quadratic. */
const TIMED_SENTENCES = 500;

/** NLTK lists the pairs of lines in its links, and not the lines that it leaves out. */
function gatherLinks(cells: [number, number][]): LineLink[] {
  const links: LineLink[] = [];
  for (const [source, target] of cells) {
    const last = links.at(-1);
    if (!last?.source.includes(source) && !last?.target.includes(target)) links.push({ source: [], target: [] });
    const link = links.at(-1)!;
    if (!link.source.includes(source)) link.source.push(source);
    if (!link.target.includes(target)) link.target.push(target);
  }
  return links;
}

const benchmark: Benchmark = async ({ folder, data, report }) => {
  const python = await installPeer(NLTK, report);
  const ours = (files: string[], method = "lexical") =>
    kunar(["align", ...files, "--presplit", "--json", "--method", method], folder);
  const peer = (files: string[]) => run(python, [peerFile("gale_church.py"), ...files], folder);

  async function accuracy(data: string): Promise<Result> {
    async function strictF1(name: string, linksOf: (files: string[]) => Promise<LineLink[]>) {
      const documents = [];
      for (const { files, gold } of testArticles(data)) documents.push({ gold, found: await linksOf(files) });
      const scores = scoreLinks(documents);
      for (const [kind, { precision, recall, f1 }] of Object.entries(scores)) {
        report(`${name}, ${kind}: precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}, F1 ${f1.toFixed(3)}`);
      }
      return scores.strict.f1;
    }
    const own = await strictF1("Kunar", async (files) => JSON.parse((await ours(files)).stdout));
    await strictF1("Kunar's dtw", async (files) => JSON.parse((await ours(files, "dtw")).stdout));
    const other = await strictF1(peerName, async (files) => gatherLinks(JSON.parse((await peer(files)).stdout)));
    return {
      name: "align, accuracy",
      input: "Text+Berg test articles",
      unit: "strict F1",
      ours: own,
      peer: other,
      peerName,
      ratio: own / other,
    };
  }

  // The translation is the text spelt backwards, word by word.
  const source = sampleText("en", TIMED_SENTENCES);
  const files = [join(folder, "source"), join(folder, "target")];
  writeLines(files[0]!, source);
  writeLines(
    files[1]!,
    source.map((line) => line.replace(/\p{L}+/gu, (word) => [...word].reverse().join(""))),
  );
  const rate = (side: typeof peer) => async () => TIMED_SENTENCES / (await side(files)).seconds;
  const about = { name: "align", input: `${TIMED_SENTENCES} generated sentences`, unit: "sentences/s", peerName };
  const speed = await compareRates(about, { ours: rate(ours), peer: rate(peer) }, report);
  return data ? [await accuracy(data), speed] : [speed];
};

export default benchmark;
