// Which of the files in a folder, a glob or a zip make up the corpus, and in what order.
import { dirname } from "node:path";
import { UserError } from "../../plan/errors.ts";
import type { ReadOptions } from "../../plan/steps/sources.ts";
import { withoutCompression } from "./archives.ts";
import { isDraftText } from "./drafts.ts";
import { isVerseList, mayHoldVerses } from "./ebible.ts";
import type { Note } from "./format.ts";
import { chooseMonolingual, choosePairs, namingAdvice } from "./pairing.ts";
import { quotedList } from "./tracks.ts";

export interface Candidate {
  path: string;
  /** Named outright, rather than matched. */
  listed: boolean;
  /** The name of the format that it looks like, or "zip". */
  looksLike?: string;
}

const neverCorpora = [
  /\.(wav|mp3|mp4|m4a|m4v|mov|avi|mpe?g|mts|mkv|webm|ogg|flac|aiff?|wma|wmv|jpe?g|png|gif|tiff?)$/,
  /\.(pfsx|pfs|etf|ecv|typ|lng|prj|imdi|cmdi|meta|session|lift-ranges|ldml|ini|yaml|toml|md)$/,
  /(\.(bak|backup|orig|tmp|swp|\d{3}\.eaf|eaf\.\d+)|~)$/,
  /(^|\/)(\.|~\$)[^/]*$/,
  /(^|\/)(readme|licen[cs]e|copying|thumbs\.db)(\.txt)?$/,
];

/** Media, settings, backups and the like. */
export const isNeverCorpus = (path: string) => neverCorpora.some((pattern) => pattern.test(path.toLowerCase()));

const unreadable: [ending: RegExp, advice: string][] = [
  [/\.(xls|ods|numbers)$/i, "Save it as .xlsx or CSV."],
  [/\.(docx?|odt|rtf|pdf)$/i, "Save it as UTF-8 text, one sentence a line."],
  [/\.(tar|tgz|7z|rar|zip)$/i, "Unpack it first."],
  [/\.lift$/i, "It is not a corpus, but dictionary() takes it."],
];

const adviceOn = (path: string) => unreadable.find(([ending]) => ending.test(withoutCompression(path)))?.[1];

const draftAdvice = 'Once a person has checked them, take ".drafts" out of the name.';

/** Each plain source file is followed by its target file. Lists of verses come last. */
export function selectFiles(
  candidates: Candidate[],
  options: ReadOptions,
  show: (path: string) => string,
  note: Note,
): string[] {
  const { source, target, format } = options;
  const isPlainAsked = format === "text" || format === "ebible";
  const someLookRight = candidates.some(({ looksLike }) => looksLike === format);
  const kindOf = ({ path, listed, looksLike }: Candidate) => {
    if (looksLike === "zip" || looksLike === "lift") return "whole";
    if (adviceOn(path) && listed)
      throw new UserError(`${show(path)} is of a kind that Kunar cannot read. ${adviceOn(path)}`);
    if (adviceOn(path)) return "other";
    if (isDraftText(path) && !looksLike) {
      if (listed && target) throw new UserError(`${show(path)} holds machine drafts. ${draftAdvice}`);
      return "drafts";
    }
    if (isVerseList(path)) return "verses";
    if (!format) return looksLike ? "whole" : "plain";
    if (isPlainAsked) return "plain";
    return listed || looksLike === format || !someLookRight ? "whole" : "other";
  };
  const ofKind = (kind: string) => candidates.filter((candidate) => kindOf(candidate) === kind);
  const pathsOf = (kind: string) => ofKind(kind).map(({ path }) => path);

  const drafts = quotedList(pathsOf("drafts").map(show));
  if (drafts) note(`passed over the machine drafts in ${drafts}. ${draftAdvice}`);

  const verseFolders = new Set(pathsOf("verses").map(dirname));
  const plain = ofKind("plain").map((file) => ({
    ...file,
    holdsVerses: verseFolders.has(dirname(file.path)) && mayHoldVerses(file.path),
  }));
  const { groups, unexplained } = target
    ? choosePairs(plain, { source, target }, show)
    : chooseMonolingual(plain, source);
  const places = new Map(candidates.map(({ path }, place) => [path, place]));
  const chosen = [...pathsOf("whole").map((path) => [path]), ...groups].sort(
    (a, b) => places.get(a[0]!)! - places.get(b[0]!)!,
  );

  const passedOver = [...unexplained, ...pathsOf("other")];
  const names = quotedList(passedOver.map(show));
  if (chosen.length === 0) {
    const advice =
      adviceOn(passedOver[0] ?? "") ?? (target ? namingAdvice({ source, target }) : "List the files to read.");
    throw new UserError(
      `no file is in a format that Kunar reads or has the language in its name${names && ` (found ${names})`}. ${advice}`,
    );
  }
  if (names) note(`passed over ${names}: not in a format that is read here, nor named for these languages`);
  return [...chosen.flat(), ...(groups.length > 0 ? pathsOf("verses") : [])];
}
