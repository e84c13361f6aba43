"""Records OpenNMT-py 3.5.1's parameter counts and learning rates for the Gawarbati study's configurations.

python scripts/reference/opennmt.py > tests/fixtures/opennmt.json
"""

import json

import onmt.opts
import pyonmttok
from onmt.model_builder import build_base_model
from onmt.utils.optimizers import make_learning_rate_decay_fn
from onmt.utils.parse import ArgumentParser

COMMON = """-encoder_type transformer -decoder_type transformer -position_encoding -hidden_size 512 -word_vec_size 512
-self_attn_type scaled-dot -optim adam -decay_method noam -learning_rate 2 -warmup_steps 8000 -data {} -src_vocab none"""
CONFIGURATIONS = {
    "standard": (32768, "-layers 6 -transformer_ff 2048 -heads 8"),
    "optimized": (5000, "-layers 5 -transformer_ff 512 -heads 2"),
}

record = {}
for name, (pieces, arguments) in CONFIGURATIONS.items():
    parser = ArgumentParser()
    onmt.opts.train_opts(parser)
    options = parser.parse_args(f"{COMMON} {arguments}".split())
    ArgumentParser.update_model_opts(options)
    options.dropout, options.attention_dropout = [0.1], [0.1]
    tokens = ["<unk>", "<blank>", "<s>", "</s>"] + [f"piece{index}" for index in range(pieces - 4)]
    vocabulary = pyonmttok.build_vocab_from_tokens([], special_tokens=tokens)
    model = build_base_model(options, {"src": vocabulary, "tgt": vocabulary, "data_task": "seq2seq"})
    decay = make_learning_rate_decay_fn(options)
    record[name] = {
        "pieces": len(vocabulary),
        "parameters": sum(parameter.numel() for parameter in model.parameters()),
        "rates": [[update, options.learning_rate * decay(update)] for update in (1, 100, 8000, 8001, 145000)],
    }
print(json.dumps(record))
