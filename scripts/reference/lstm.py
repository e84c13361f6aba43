"""Records what PyTorch's own LSTMs give on two tiny models with attention and input feeding.

python scripts/reference/lstm.py > tests/fixtures/lstm.json
"""

import json
import math

import torch
from torch import nn

WIDTH, EMBEDDING, LAYERS, PIECES = 4, 3, 2, 13
START, END, SMOOTHING = 1, 2, 0.1
# More than four sentences, so that some drop out of Kunar's loop before the others.
BATCH = [
    ([3, 4, 5, 6, 7], [8, 9]),
    ([10], [11, 12, 3, 4]),
    ([5, 5, 5], [6]),
    ([12, 11], [3, 3, 9]),
    ([7, 8, 9, 4], [10, 5, 6, 7, 8, 11]),
    ([9, 3], [4, 12]),
]

torch.set_default_dtype(torch.float64)
torch.manual_seed(0)


def listed(tensor):
    return [float(f"{value:.6g}") for value in tensor.flatten().tolist()]


def record(bidirectional):
    directions = {"forwards": "", "backwards": "_reverse"} if bidirectional else {"forwards": ""}
    model = nn.ModuleDict(
        dict(
            source=nn.Embedding(PIECES, EMBEDDING),
            target=nn.Embedding(PIECES, EMBEDDING),
            encoder=nn.LSTM(EMBEDDING, WIDTH // len(directions), LAYERS, bidirectional=bidirectional),
            decoder=nn.LSTM(EMBEDDING + WIDTH, WIDTH, LAYERS),
            score=nn.Linear(WIDTH, WIDTH, bias=False),
            out=nn.Linear(2 * WIDTH, WIDTH, bias=False),
            output=nn.Linear(WIDTH, PIECES),
        )
    )
    for name, parameter in model.named_parameters():
        parameter.data = (torch.randn_like(parameter) * 0.7).round(decimals=2) * ("bias_hh" not in name)

    def by_name(field):
        of = {name: getattr(parameter, field) for name, parameter in model.named_parameters()}
        names = {
            "source.embedding": of["source.weight"],
            "target.embedding": of["target.weight"],
            "decoder.0.gates.input": of["decoder.weight_ih_l0"][:, :EMBEDDING],
            "decoder.attention.keys": of["score.weight"].T,
            "decoder.attention.out": of["out.weight"],
            "output.weight": of["output.weight"],
            "output.bias": of["output.bias"],
        }
        for layer in range(LAYERS):
            for direction, suffix in directions.items():
                for ours, theirs in dict(input="weight_ih", recurrent="weight_hh", bias="bias_ih").items():
                    names[f"encoder.{layer}.{direction}.gates.{ours}"] = of[f"encoder.{theirs}_l{layer}{suffix}"]
            matrices = [of[f"decoder.weight_ih_l{layer}"][:, -WIDTH:], of[f"decoder.weight_hh_l{layer}"]]
            names[f"decoder.{layer}.gates.recurrent"] = torch.cat(matrices, 1)
            names[f"decoder.{layer}.gates.bias"] = of[f"decoder.bias_ih_l{layer}"]
        return {name: listed(tensor) for name, tensor in names.items()}

    # One sentence at a time, so nothing is padded.
    def logits_of(source, target):
        memory, last = model.encoder(model.source(torch.tensor(source + [END])) * math.sqrt(EMBEDDING))
        state = [part.view(LAYERS, WIDTH) for part in last]
        fed = torch.zeros(1, WIDTH)
        for embedded in model.target(torch.tensor([START] + target)) * math.sqrt(EMBEDDING):
            hidden, state = model.decoder(torch.cat([embedded[None], fed], 1), state)
            context = (model.score(hidden) @ memory.T).softmax(1) @ memory
            fed = model.out(torch.cat([context, hidden], 1)).tanh()
            yield model.output(fed)

    logits = torch.cat([row for pair in BATCH for row in logits_of(*pair)])
    gold = torch.tensor([piece for _, target in BATCH for piece in target + [END]])
    nn.functional.cross_entropy(logits, gold, label_smoothing=SMOOTHING).backward()
    shape = dict(layers=LAYERS, width=WIDTH, embeddingSize=EMBEDDING, bidirectional=bidirectional)
    return dict(shape=shape, weights=by_name("data"), logits=listed(logits), gradients=by_name("grad"))


models = [record(False), record(True)]
print(json.dumps(dict(pytorch=torch.__version__, batch=BATCH, models=models), separators=(",", ":")))
