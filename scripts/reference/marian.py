"""Writes three small Marian models with transformers 5, and records what it computes with them.

python scripts/reference/marian.py
"""

import io
import json
import random
import shutil
import tempfile
from pathlib import Path

import sentencepiece as spm
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

FIXTURES = Path("tests/fixtures/marian")
HINDI = "एक दो तीन चार लाल नीला घर पानी आम किताब".split()
WORDS = {
    "en": "one two three four red blue house water mango book".split(),
    "de": "eins zwei drei vier rot blau Haus Wasser Mango Buch".split(),
}
TAGS = {"en": ">>eng<<", "de": ">>deu<<"}
# A few rules in the format of nmt_nfkc, whose whole table takes 240 kB.
RULES = {"\t": " ", "\u00a0": " ", "\u200c": " ", "\u0007": "", "…": "...", "１": "1", "\u0958": "क\u093c", "e\u0301": "é"}
ODD_TEXTS = ["  एक\u00a0दो\tघर  ", "आम… १ １1 \u0958", "پانی घर 😀😀", "ला\u0007ल e\u0301", "नीला\u200cपानी", "1111111 किताब"]


def pair(language):
    chosen = random.sample(range(len(HINDI)), random.randint(1, 4))
    return " ".join(HINDI[n] for n in chosen) + "।", " ".join(WORDS[language][n] for n in chosen) + "."


def train_pieces(path, lines):
    spell = lambda text: " ".join(f"{ord(character):X}" for character in text)
    with tempfile.TemporaryDirectory() as scratch:
        rules = Path(scratch, "rules.tsv")
        rules.write_text("".join(f"{spell(old)}\t{spell(new)}\n" for old, new in RULES.items()))
        model = io.BytesIO()
        spm.SentencePieceTrainer.train(
            sentence_iterator=iter(lines), model_writer=model, vocab_size=50, hard_vocab_limit=False,
            character_coverage=1.0, normalization_rule_tsv=str(rules), num_threads=1, minloglevel=2,
        )
    # The model names the file of its rules.
    path.write_bytes(model.getvalue().replace(scratch.encode(), b"-" * len(scratch)))
    pieces = spm.SentencePieceProcessor(model_file=str(path))
    return [pieces.id_to_piece(n) for n in range(3, pieces.get_piece_size())]


def write_table(path, pieces):
    """In another order than SentencePiece's, and without one piece, as Marian leaves out the rarest."""
    listed = sorted(set(pieces) - {"१"})
    random.shuffle(listed)
    path.write_text(json.dumps({piece: n for n, piece in enumerate(["</s>", "<unk>", *listed, "<pad>"])}))
    return len(listed) + 3


def save_as_in_2020(model, folder):
    """The older format of torch.save, with every tied copy, the positions, and one matrix stored by column."""
    state = model.state_dict()
    name = "model.encoder.layers.0.fc1.weight"
    state[name] = state[name].t().contiguous().t()
    torch.save(state, folder / "pytorch_model.bin", _use_new_zipfile_serialization=False)


def save_as_zip(model, folder):
    torch.save(model.state_dict(), folder / "pytorch_model.bin")


def make(name, languages, save=None, half=False, separate=False, **options):
    random.seed(1)
    torch.manual_seed(1)
    folder = FIXTURES / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    tags = [TAGS[language] for language in languages] if len(languages) > 1 else []

    def tagged_pair():
        language = random.choice(languages)
        source, target = pair(language)
        return (f"{TAGS[language]} {source}" if tags else source), target

    text = [pair(random.choice(languages)) for _ in range(500)]
    source = train_pieces(folder / "source.spm", [s for s, _ in text] + ["१ 1 11 11 ... क\u093c é"] * 5) + tags
    target = train_pieces(folder / "target.spm", [t for _, t in text])
    size = write_table(folder / "vocab.json", source if separate else source + target)
    target_size = write_table(folder / "target_vocab.json", target) if separate else size
    codes = {"source_lang": "hin", "target_lang": "gmw" if tags else "eng", "separate_vocabs": separate}
    (folder / "tokenizer_config.json").write_text(json.dumps(codes))
    (folder / "README.md").write_text("---\nlanguage:\n- hi\ntags:\n- translation\n\nlicense: mit\n---\n\nA model for tests.\n")
    tokenizer = MarianTokenizer.from_pretrained(folder)

    pad = min(size, target_size) - 1
    model = MarianMTModel(MarianConfig(
        vocab_size=size, decoder_vocab_size=target_size, share_encoder_decoder_embeddings=not separate,
        pad_token_id=pad, decoder_start_token_id=target_size - 1, d_model=16, encoder_layers=2,
        encoder_attention_heads=2, decoder_attention_heads=2, encoder_ffn_dim=24, decoder_ffn_dim=24,
        max_position_embeddings=64, dropout=0.0, init_std=0.2, **options,
    ))
    model.final_logits_bias.normal_(0, 0.3)
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    steps = 700
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = 0.015 * min(step / 30, 1 - step / steps)
        sources, targets = zip(*(tagged_pair() for _ in range(32)))
        batch = tokenizer(list(sources), text_target=list(targets), padding=True, return_tensors="pt")
        batch["labels"][batch["labels"] >= target_size - 1] = -100
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()

    (model.half() if half else model).save_pretrained(folder)
    (folder / "generation_config.json").unlink()
    if save:
        (folder / "model.safetensors").unlink()
        save(model, folder)

    model = MarianMTModel.from_pretrained(folder, dtype=torch.float32).eval()
    cases = [tagged_pair() for _ in range(12)] + [(" ".join(tags[:1] + [odd]), "one") for odd in ODD_TEXTS]
    recorded = []
    for number, (source, target) in enumerate(cases):
        batch = tokenizer([source], text_target=[target], return_tensors="pt")
        ids = model.generate(
            batch["input_ids"], max_new_tokens=60, forced_eos_token_id=None, bad_words_ids=[[target_size - 1]]
        )[0, 1:]
        case = {"source": source, "target": target, "greedy": tokenizer.decode(ids, skip_special_tokens=True)}
        case |= {"sourceIds": batch["input_ids"][0].tolist(), "targetIds": batch["labels"][0].tolist()}
        if number < 2:
            case["logits"] = [[round(value, 5) for value in row] for row in model(**batch).logits[0].tolist()]
        recorded.append(case)
    print(name, sum(case["greedy"] == case["target"] for case in recorded), "of 12 are translated rightly")
    return recorded


torch.set_num_threads(1)
expected = {
    "swish": make("swish", ["en"], save_as_in_2020, activation_function="swish", scale_embedding=True, decoder_layers=2),
    "relu": make("relu", ["en", "de"], half=True, activation_function="relu", scale_embedding=True, decoder_layers=1),
    "gelu": make(
        "gelu", ["en"], save_as_zip, separate=True, activation_function="gelu", tie_word_embeddings=False, decoder_layers=1
    ),
}
(FIXTURES / "expected.json").write_text(json.dumps(expected, ensure_ascii=False, separators=(",", ":")) + "\n")
