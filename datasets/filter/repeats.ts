/** Tells whether one character comes more than `most` times in a row. `most` is at least 4. */
export function repeatTest(most: number): (text: string) => boolean {
  const run = new RegExp(`([^\\p{N}\\s])\\1{${most}}`, "u");
  // The pattern is slow, so a few places are probed first. Any such run covers one of the probes, and units two apart
  // are equal even where the character takes two.
  const stride = most - 3;
  return (text) => {
    for (let at = 0; at + 4 < text.length; at += stride) {
      const unit = text.charCodeAt(at);
      if (unit === text.charCodeAt(at + 2) && unit === text.charCodeAt(at + 4)) return run.test(text);
    }
    return false;
  };
}
