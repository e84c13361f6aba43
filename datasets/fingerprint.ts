import { hash } from "node:crypto";

/** 64 bits that stand for a text. Among 50 million texts, the odds that any two share them are 1 in 15,000. */
export function fingerprint(text: string): bigint {
  return BigInt.asIntN(64, BigInt(`0x${hash("sha1", text).slice(0, 16)}`));
}

/** The length keeps ("ab", "c") apart from ("a", "bc"). */
export function pairFingerprint(source: string, target: string, salt = ""): bigint {
  return fingerprint(`${salt}:${source.length}:${source}${target}`);
}
