"""Records sacreBLEU's scores in tests/metrics/sacrebleu.json. Run it after adding a case there.

    python scripts/reference/scores.py && npm run format
"""

import json
from pathlib import Path

import sacrebleu

path = Path(__file__).parents[2] / "tests/metrics/sacrebleu.json"
recorded = json.loads(path.read_text(encoding="utf-8"))
recorded["version"] = sacrebleu.__version__

for case in recorded["cases"]:
    lowercase = case.get("lowercase", False)
    tokenizers = ["13a", "intl", "zh", "char", "none"]
    metrics = {name: sacrebleu.BLEU(tokenize=name, lowercase=lowercase) for name in tokenizers}
    metrics["chrf"] = sacrebleu.CHRF(lowercase=lowercase)
    streams = list(zip(*case["references"]))
    case["scores"] = {
        name: round(metric.corpus_score(case["hypotheses"], streams).score, 6) for name, metric in metrics.items()
    }

text = json.dumps(recorded, ensure_ascii=False, indent=2)
visible = "".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text)
path.write_text(visible + "\n", encoding="utf-8")
