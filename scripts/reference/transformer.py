"""Records what PyTorch's own Transformer layers, loss and Adam give on a tiny model.

python scripts/reference/transformer.py > tests/fixtures/transformer.json
"""

import json
import math

import torch
from torch import nn

WIDTH, HEADS, INNER, LAYERS, PIECES = 8, 2, 12, 2, 13
START, END, IGNORED = 1, 2, -100
SMOOTHING, RATE, WARMUP, BETAS, CLIP = 0.1, 0.02, 4, (0.9, 0.998), 1.0
BATCHES = [
    [([3, 4, 5, 6, 7], [8, 9]), ([10], [11, 12, 3, 4]), ([5, 5, 5], [6])],
    [([12, 11], [3, 3, 9]), ([7, 8, 9, 4], [10, 5, 6, 7, 8, 11])],
]

torch.set_default_dtype(torch.float64)
torch.manual_seed(0)
settings = dict(dropout=0.0, layer_norm_eps=1e-6, batch_first=True, norm_first=True)
encoder = [nn.TransformerEncoderLayer(WIDTH, HEADS, INNER, **settings) for _ in range(LAYERS)]
decoder = [nn.TransformerDecoderLayer(WIDTH, HEADS, INNER, **settings) for _ in range(LAYERS)]
last_norms = {stack: nn.LayerNorm(WIDTH, 1e-6) for stack in ("encoder", "decoder")}
embedding, output_bias = nn.Parameter(torch.empty(PIECES, WIDTH)), nn.Parameter(torch.empty(PIECES))

# Kunar's name for each weight, with the rows of the PyTorch parameter that hold it.
ALL = slice(None)
names = {"embedding": (embedding, ALL), "output.bias": (output_bias, ALL)}
for stack, layers in (("encoder", encoder), ("decoder", decoder)):
    norms = {f"{stack}.norm": last_norms[stack]}
    for index, layer in enumerate(layers):
        for name, parameter in layer.named_parameters():
            if name.endswith("bias") and "norm" not in name:
                parameter.requires_grad_(False).zero_()
        at = f"{stack}.{index}"
        names[f"{at}.self.qkv"] = (layer.self_attn.in_proj_weight, ALL)
        names[f"{at}.self.out"] = (layer.self_attn.out_proj.weight, ALL)
        names[f"{at}.feedForward.up"] = (layer.linear1.weight, ALL)
        names[f"{at}.feedForward.down"] = (layer.linear2.weight, ALL)
        norms[f"{at}.self.norm"] = layer.norm1
        norms[f"{at}.feedForward.norm"] = layer.norm3 if stack == "decoder" else layer.norm2
        if stack == "decoder":
            names[f"{at}.cross.q"] = (layer.multihead_attn.in_proj_weight, slice(WIDTH))
            names[f"{at}.cross.kv"] = (layer.multihead_attn.in_proj_weight, slice(WIDTH, None))
            names[f"{at}.cross.out"] = (layer.multihead_attn.out_proj.weight, ALL)
            norms[f"{at}.cross.norm"] = layer.norm2
    for name, norm in norms.items():
        names[f"{name}.weight"], names[f"{name}.bias"] = (norm.weight, ALL), (norm.bias, ALL)

parameters = list({id(parameter): parameter for parameter, _ in names.values()}.values())
for parameter in parameters:
    parameter.data = (torch.randn_like(parameter) * 0.4).round(decimals=2)


def pad(rows, filler):
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)


def embed(ids):
    angles = torch.arange(ids.size(1))[:, None] / 10000 ** (torch.arange(0, WIDTH, 2) / WIDTH)
    return embedding[ids] * math.sqrt(WIDTH) + torch.stack([angles.sin(), angles.cos()], -1).flatten(1)


def logits_and_gold(batch):
    source = pad([source + [END] for source, _ in batch], 0)
    target = pad([[START] + target for _, target in batch], 0)
    gold = pad([target + [END] for _, target in batch], IGNORED)
    memory, states = embed(source), embed(target)
    for layer in encoder:
        memory = layer(memory, src_key_padding_mask=source == 0)
    memory = last_norms["encoder"](memory)
    causal = nn.Transformer.generate_square_subsequent_mask(target.size(1), dtype=torch.float64)
    for layer in decoder:
        states = layer(states, memory, tgt_mask=causal, memory_key_padding_mask=source == 0)
    logits = last_norms["decoder"](states) @ embedding.T + output_bias
    return logits[gold != IGNORED], gold[gold != IGNORED]


def listed(tensor):
    return [float(f"{value:.7g}") for value in tensor.flatten().tolist()]


def by_name(field):
    return {name: listed(getattr(parameter, field)[rows]) for name, (parameter, rows) in names.items()}


record = {"pytorch": torch.__version__, "batches": BATCHES, "weights": by_name("data"), "losses": []}
record["logits"] = listed(logits_and_gold(BATCHES[0])[0])
adam = torch.optim.Adam(parameters, betas=BETAS)
for update in range(1, 11):
    adam.zero_grad()
    logits, gold = map(torch.cat, zip(*map(logits_and_gold, BATCHES)))
    nn.functional.cross_entropy(logits, gold, label_smoothing=SMOOTHING).backward()
    record["losses"] += listed(nn.functional.cross_entropy(logits, gold))
    record.setdefault("gradients", by_name("grad"))
    nn.utils.clip_grad_norm_(parameters, CLIP)
    adam.param_groups[0]["lr"] = RATE * min(update / WARMUP, math.sqrt(WARMUP / update))
    adam.step()
record["trained"] = by_name("data")
print(json.dumps(record, separators=(",", ":")))
