"""Loads a Kunar model's weights into CTranslate2 or OpenNMT-py, and translates on request.

python translate_peers.py ENGINE ORDER

It speaks the protocol of bench/translate-sides.ts. Its input and output are piece ids, so it does no tokenising.
"""

import json
import os
import struct
import sys
import time
from functools import cache
from types import SimpleNamespace

import numpy as np

engine, order = sys.argv[1], SimpleNamespace(**json.loads(sys.argv[2]))
shape = SimpleNamespace(**order.shape)
with open(order.ids) as file:
    sources = json.load(file)


def read_weights():
    with open(os.path.join(order.model, "weights.safetensors"), "rb") as file:
        header = json.loads(file.read(struct.unpack("<Q", file.read(8))[0]))
        data = np.fromfile(file, np.uint8)
    weights = {name: data[slice(*at["data_offsets"])].view(np.float32).reshape(at["shape"]) for name, at in header.items()}
    for table in ("source.embedding", "target.embedding"):
        weights.setdefault(table, weights.get("embedding"))
    weights.setdefault("output.weight", weights["target.embedding"])
    return weights


def pieces(count):
    return ["<unk>", "<s>", "</s>"] + [f"p{number}" for number in range(3, count)]


def convert_for_ctranslate2(folder):
    from ctranslate2.specs import TransformerSpec

    weights = read_weights()
    spec = TransformerSpec.from_config(shape.layers, shape.heads, pre_norm=True)
    angles = np.arange(1024)[:, None] / 10_000 ** (np.arange(0, shape.width, 2) / shape.width)
    waves = np.stack([np.sin(angles), np.cos(angles)], -1).reshape(1024, -1).astype(np.float32)

    def block(part, name, linears=(), matrices=()):
        part.layer_norm.gamma, part.layer_norm.beta = weights[f"{name}.norm.weight"], weights[f"{name}.norm.bias"]
        for linear, matrix in zip(linears, matrices):
            linear.weight = weights[f"{name}.{matrix}"]

    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        block(stack, name)
        stack.position_encodings.encodings = waves
        for number, layer in enumerate(stack.layer):
            block(layer.self_attention, f"{name}.{number}.self", layer.self_attention.linear, ["qkv", "out"])
            block(layer.ffn, f"{name}.{number}.feedForward", [layer.ffn.linear_0, layer.ffn.linear_1], ["up", "down"])
            if name == "decoder":
                block(layer.attention, f"{name}.{number}.cross", layer.attention.linear, ["q", "kv", "out"])
    spec.encoder.embeddings[0].weight = weights["source.embedding"]
    spec.decoder.embeddings.weight = weights["target.embedding"]
    spec.decoder.projection.weight, spec.decoder.projection.bias = weights["output.weight"], weights["output.bias"]
    spec.config.layer_norm_epsilon = 1e-6
    spec.register_source_vocabulary(pieces(shape.sourceSize))
    spec.register_target_vocabulary(pieces(shape.targetSize))
    spec.validate()
    spec.optimize(quantization="int8")
    os.makedirs(folder)
    spec.save(folder)


@cache
def open_ctranslate2(beam, threadsEach, batchTokens):
    import ctranslate2

    folder = os.path.join(order.folder, "ctranslate2")
    if not os.path.exists(folder):
        convert_for_ctranslate2(folder)
    threads = {"inter_threads": order.threads // threadsEach, "intra_threads": threadsEach}
    translator = ctranslate2.Translator(folder, compute_type="int8", **threads)
    names = pieces(shape.sourceSize)
    numbers = {piece: number for number, piece in enumerate(pieces(shape.targetSize))}
    options = {"beam_size": beam, "max_decoding_length": order.maxLength, "max_batch_size": batchTokens}

    def translate(sentences):
        # It sorts by length itself.
        results = translator.translate_batch([[names[n] for n in ids] for ids in sentences], batch_type="tokens", **options)
        return [[numbers[piece] for piece in result.hypotheses[0]] for result in results]

    return translate


def opennmt_weights():
    weights = read_weights()
    # It needs a padding piece, which comes last here and is never written.
    padded = lambda table: np.vstack([weights[table], np.zeros((1, shape.width), np.float32)])
    state = {"generator.weight": padded("output.weight"), "generator.bias": np.append(weights["output.bias"], -1e9)}

    def put(name, norm, given):
        state.update({f"{name}.{key}.weight": value for key, value in given.items()})
        state.update({f"{norm[0]}.{part}": weights[f"{norm[1]}.norm.{part}"] for part in ("weight", "bias")})

    def attention(name, norm, own, stacked):
        parts = [*np.split(np.vstack([weights[f"{own}.{matrix}"] for matrix in stacked]), 3), weights[f"{own}.out"]]
        put(name, (norm, own), dict(zip(["linear_query", "linear_keys", "linear_values", "final_linear"], parts)))

    for stack, layers, side in (("encoder", "transformer", "source"), ("decoder", "transformer_layers", "target")):
        table = {"embeddings.make_embedding.emb_luts.0": padded(f"{side}.embedding")}
        put(stack, (f"{stack}.layer_norm", stack), table)
        for number in range(shape.layers):
            name, own = f"{stack}.{layers}.{number}", f"{stack}.{number}"
            norm = f"{name}.layer_norm" if stack == "encoder" else f"{name}.layer_norm_1"
            attention(f"{name}.self_attn", norm, f"{own}.self", ["qkv"])
            if stack == "decoder":
                attention(f"{name}.context_attn", f"{name}.layer_norm_2", f"{own}.cross", ["q", "kv"])
            matrices = {"w_1": weights[f"{own}.feedForward.up"], "w_2": weights[f"{own}.feedForward.down"]}
            put(f"{name}.feed_forward", (f"{name}.feed_forward.layer_norm", f"{own}.feedForward"), matrices)
    return state


def parse(add_options, arguments):
    from onmt.utils.parse import ArgumentParser

    parser = ArgumentParser()
    add_options(parser)
    return parser.parse_args(arguments.split())


@cache
def build_opennmt(precision):
    import onmt.opts
    import pyonmttok
    import torch
    from onmt.model_builder import build_base_model
    from onmt.utils.parse import ArgumentParser

    model_options = parse(
        onmt.opts.train_opts,
        f"""-data {{}} -src_vocab none -encoder_type transformer -decoder_type transformer -position_encoding
        -self_attn_type scaled-dot -layers {shape.layers} -hidden_size {shape.width} -word_vec_size {shape.width}
        -heads {shape.heads} -transformer_ff {shape.feedForward} -dropout 0 -attention_dropout 0""",
    )
    ArgumentParser.update_model_opts(model_options)
    vocabulary = lambda size: pyonmttok.build_vocab_from_tokens([], special_tokens=pieces(size) + ["<blank>"])
    vocabs = {"src": vocabulary(shape.sourceSize), "tgt": vocabulary(shape.targetSize)}
    vocabs.update(data_task="seq2seq", decoder_start_token="<s>")
    model = build_base_model(model_options, vocabs).eval()
    state = opennmt_weights()
    for name, parameter in model.named_parameters():
        parameter.data = torch.tensor(state[name], dtype=torch.float32)
    # What its option `-precision int8` is meant to do. In 3.5.1 that option changes nothing.
    if precision == "int8":
        torch.quantization.quantize_dynamic(model, dtype=torch.qint8, inplace=True)
    return model, vocabs, model_options


def open_opennmt(beam, precision, batchTokens):
    import onmt.opts
    import torch
    from onmt.translate import GNMTGlobalScorer, Translator

    model, vocabs, model_options = build_opennmt(precision)
    greedy = "-random_sampling_topk 1" if beam == 1 else ""
    options = parse(
        onmt.opts.translate_opts,
        f"-model none -src none -beam_size {beam} {greedy} -min_length 1 -max_length {order.maxLength} -max_length_ratio 0",
    )
    translator = Translator.from_opt(model, vocabs, options, model_options, GNMTGlobalScorer.from_opt(options))

    def translate(sentences):
        queue = sorted(range(len(sentences)), key=lambda index: -len(sentences[index]))
        found = [None] * len(sentences)
        while queue:
            longest = len(sentences[queue[0]])
            size = max(1, batchTokens // longest)
            chosen, queue = queue[:size], queue[size:]
            rows = [sentences[index] for index in chosen]
            ids = torch.tensor([row + [shape.sourceSize] * (longest - len(row)) for row in rows])
            batch = {"src": ids[:, :, None], "srclen": torch.tensor([len(row) for row in rows])}
            for index, best in zip(chosen, translator.translate_batch(batch, False)["predictions"]):
                found[index] = [number for number in best[0].tolist() if number != 2]
        return found

    return translate


warm = set()
for line in sys.stdin:
    translate = {"ctranslate2": open_ctranslate2, "opennmt": open_opennmt}[engine](**json.loads(line))
    if line not in warm:
        translate(sources[:2])
        warm.add(line)
    started = time.perf_counter()
    ids = translate(sources)
    reply = {"seconds": time.perf_counter() - started, "ids": ids}
    # Its threads spin for a while, and must not slow the next side.
    time.sleep(0.2)
    print(json.dumps(reply), flush=True)
