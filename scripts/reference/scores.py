"""Records sacreBLEU's scores for the tests: of the cases in tests/metrics/sacrebleu.json, and of generated text.
Run it after adding a case there.

    python scripts/reference/scores.py && npm run format
"""

import json
import random
from pathlib import Path

import sacrebleu

PIECES = [
    *"the cat It's dog's A İ ß ΟΔΟΣ é e\u0301 3.14 1,000 7-8 a-b x.y &amp; &quot; &lt; <skipped> (ok) 's".split(),
    *"किताब है। کتاب ہے۔ ང་ ཡིན། 我们 山 。 ， 「 あした カタ ไป 한국 𠀀 😀 ½ € — … ㈱ ｡".split(),
    *".,!?-'\"()$/\\`~",
    *"\u200d\ufeff\u00ad",
]
GAPS = [" "] * 12 + [""] * 5 + ["  ", "\t", "\u00a0", "\u0085", "\u001c", "\u2028", "\u3000"]
BLOCKS = [(0x21, 0x24F), (0x900, 0x97F), (0x2000, 0x2BFF), (0x2E80, 0x4E10), (0xFE10, 0xFFEF)]


def garble(words, spare, edits, rng):
    words = list(words)
    for _ in range(edits):
        start = rng.randint(0, len(words))
        phrase = slice(start, start + rng.choice([0, 1, 1, 2, 5, 12]))
        moved = words[phrase] if rng.random() < 0.7 else [spare()]
        del words[phrase]
        place = rng.randint(0, len(words))
        words[place:place] = moved
    return words


def unicode_case(index, rng):
    def piece():
        text = rng.choice(PIECES) if rng.random() < 0.85 else chr(rng.randint(*rng.choice(BLOCKS)))
        return text + rng.choice(GAPS)

    bases = [[piece() for _ in range(rng.choice([0, 1, 2, 8, 14, 20]))] for _ in range(5)]
    variant = lambda base: "".join(garble(base, piece, rng.randint(0, 3), rng)) if rng.random() < 0.92 else ""
    return {
        "name": f"Unicode text {index}",
        "lowercase": index % 4 == 3,
        "hypotheses": [variant(base) for base in bases],
        "references": [[variant(base) for _ in range(1 + index % 3)] for base in bases],
    }


def long_case(index, rng):
    """Few different words and unequal lengths bring TER's search to its limits."""
    word = lambda: chr(ord("a") + rng.randrange([3, 10, 26][index % 3]))
    reference = [word() for _ in range(rng.randint(30, 130))]
    hypothesis = garble(reference, word, rng.randint(1, 12), rng)
    hypothesis = hypothesis[-[200, 200, len(hypothesis) // 2 + 1, 2, 1][index % 5] :]
    if index % 2:
        hypothesis, reference = reference, hypothesis
    return {"name": f"long text {index}", "hypotheses": [" ".join(hypothesis)], "references": [[" ".join(reference)]]}


def with_scores(case):
    lowercase = case.get("lowercase", False)
    tokenizers = ["13a", "intl", "zh", "char", "none"]
    metrics = {name: sacrebleu.BLEU(tokenize=name, lowercase=lowercase) for name in tokenizers}
    metrics["chrf"] = sacrebleu.CHRF(lowercase=lowercase)
    metrics["chrf++"] = sacrebleu.CHRF(lowercase=lowercase, word_order=2)
    metrics["ter"] = sacrebleu.TER()
    metrics["ter-asian"] = sacrebleu.TER(normalized=True, asian_support=True)
    if case["name"].startswith("long text"):
        metrics = {"ter": metrics["ter"]}

    hypotheses, references = case["hypotheses"], case["references"]
    scores = {}
    for name, metric in metrics.items():
        results = [metric.corpus_score(hypotheses, list(zip(*references)))]
        if name in tokenizers:
            metric.effective_order = True
        results += map(metric.sentence_score, hypotheses, references)
        scores[name] = [round(result.score, 6) for result in results]
    return {**case, "scores": scores}


def generate(count, seed):
    rng = random.Random(seed)
    return [with_scores(make(index, rng)) for make in (unicode_case, long_case) for index in range(count)]


def save(path, cases):
    about = "Each list of scores has the corpus's, then each sentence's."
    text = json.dumps({"version": sacrebleu.__version__, "about": about, "cases": cases}, ensure_ascii=False, indent=2)
    visible = "".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text)
    path.write_text(visible + "\n", encoding="utf-8")


if __name__ == "__main__":
    folder = Path(__file__).parents[2] / "tests/metrics"
    written = folder / "sacrebleu.json"
    save(written, [with_scores(case) for case in json.loads(written.read_text(encoding="utf-8"))["cases"]])
    save(folder / "sacrebleu-generated.json", generate(30, seed=1))
