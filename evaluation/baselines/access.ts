// What a worker's environment says about the language model: the key, and the one endpoint that may be sent anything.
import { UserError } from "../../plan/errors.ts";
import { digestOf } from "../../store/digest.ts";

export const keyVariable = "KUNAR_LLM_KEY";
/** Set by the command that starts a worker, from its configuration. */
export const endpointVariable = "KUNAR_WORKER_LLM_ENDPOINT";

const givenKey = () => process.env[keyVariable]?.trim() || undefined;

/** Tells that the key has changed, and is far too short to give it away. */
export const keyMark = () => givenKey() && digestOf(givenKey()).slice(0, 4);

/** A stored run may name an endpoint that the user has since given up, and the key may be meant for the new one. */
export function keyFor(endpoint: string): string | undefined {
  if (process.env[endpointVariable] !== endpoint) {
    throw new UserError(
      `this run was planned for ${endpoint}, which temporal.config.ts no longer names, so nothing was sent. ` +
        "Use kunar run rather than kunar resume, or put the endpoint back.",
    );
  }
  const key = givenKey();
  // `fetch` would refuse it too, but would quote it.
  if (key && /[^!-~]/.test(key)) throw new UserError(`${keyVariable} holds a space or a character that no key has.`);
  return key;
}

const tellingLength = 8;

/** Blots out the key, and any telling part of it, from what a server said. */
export function withoutKey(text: string, key: string | undefined): string {
  if (!key) return text;
  const length = Math.min(tellingLength, key.length);
  let [result, copied] = ["", 0];
  for (let start = 0; start + length <= text.length; start++) {
    if (!key.includes(text.slice(start, start + length))) continue;
    if (start >= copied) result += `${text.slice(copied, start)}[key]`;
    copied = start + length;
  }
  return result + text.slice(copied);
}

/** Local servers are given keys such as "none", which a translation may hold by chance. */
export const withoutWholeKey = (text: string, key: string | undefined) =>
  key && key.length >= tellingLength ? text.replaceAll(key, "[key]") : text;
