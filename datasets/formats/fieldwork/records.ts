// FLEx and Toolbox files are lists of sentences with named fields. Each field becomes a tier under the sentences.
import type { Annotation, Tier } from "./tiers.ts";

export type Field = Pick<Tier, "name" | "language"> & Required<Pick<Tier, "role">>;

export class Records {
  private readonly sentences: Tier = { name: "sentence", job: "sentence", role: "other", annotations: [] };
  private readonly fields = new Map<string, Tier>();

  /** A field may have several texts, which are joined. */
  add(sentence: Omit<Annotation, "text">, values: Iterable<[Field, string]>): void {
    const parent = { ...sentence, text: "" };
    this.sentences.annotations.push(parent);
    for (const [field, text] of values) {
      const { name } = field;
      if (!this.fields.has(name))
        this.fields.set(name, { ...field, job: name, parent: this.sentences, annotations: [] });
      const { annotations } = this.fields.get(name)!;
      const last = annotations.at(-1);
      if (last?.parent === parent) last.text = `${last.text} ${text}`.trim();
      else annotations.push({ ...sentence, text, parent });
    }
  }

  tiers(): Tier[] {
    return [...this.fields.values()];
  }
}
