import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../../plan/errors.ts";
import { chinese, chineseCutter } from "./chinese.ts";
import type { Lexicon } from "./lexicon.ts";
import { tibetan, tibetanCutter } from "./tibetan.ts";

/** Cuts a text into words. Joined with nothing between them, they are the text again. */
export type Segment = (text: string) => string[];

/** Each word takes the white space before it. */
const segmentAtSpaces: Segment = (text) => text.match(/\s*\S+|\s+/g) ?? [];

export type Lexicons = Record<"chinese" | "tibetan", Lexicon>;

const SEGMENTER_FILE = "segmenter.json";

const RUNS = new RegExp(`(${chinese.runs.source})|(${tibetan.runs.source})`, "u");

/** Runs of Han and of Tibetan are cut into words. Whatever lies between them is cut only at spaces. */
export function segmenterOf(lexicons: Lexicons): Segment {
  let cutChinese: Segment | undefined;
  let cutTibetan: Segment | undefined;
  return (text) =>
    segmentAtSpaces(text).flatMap((stretch) => {
      // Each run takes two places, one for each script.
      const words = stretch.split(RUNS).flatMap((part: string | undefined, place) => {
        if (!part) return [];
        if (place % 3 === 0) return [part];
        if (place % 3 === 1) cutChinese ??= chineseCutter(lexicons.chinese);
        else cutTibetan ??= tibetanCutter(lexicons.tibetan);
        return (place % 3 === 1 ? cutChinese : cutTibetan)!(part);
      });
      if (words.length > 1 && words[0]!.trim() === "") words.splice(0, 2, words[0]! + words[1]!);
      return words;
    });
}

export function saveLexicons(folder: string, lexicons: Lexicons): void {
  const lists = { chinese: [...lexicons.chinese], tibetan: [...lexicons.tibetan] };
  writeFileSync(join(folder, SEGMENTER_FILE), `${JSON.stringify(lists)}\n`);
}

const listSchema = z.array(z.tuple([z.string(), z.number().positive()])).transform((list) => new Map(list));

export function loadLexicons(folder: string): Lexicons {
  const path = join(folder, SEGMENTER_FILE);
  try {
    return z.strictObject({ chinese: listSchema, tibetan: listSchema }).parse(JSON.parse(readFileSync(path, "utf8")));
  } catch (cause) {
    throw new UserError(`${path} is missing or damaged, or is not a segmenter that Kunar wrote.`, { cause });
  }
}

export function loadSegmenter(folder: string): Segment {
  return segmenterOf(loadLexicons(folder));
}
