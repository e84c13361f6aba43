"""The peers' side of the text and subwords benchmarks: TASK INPUT OUTPUT SETTING. Prints the best time of one pass."""
import json
import os
import re
import sys
import time
import unicodedata

task, source, output, setting = sys.argv[1:]
cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
times = []


def timed(work, least=0):
    started, cpu_before, passes = time.perf_counter(), time.process_time(), 0
    while passes == 0 or time.perf_counter() - started < least:
        result = work()
        passes += 1
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_before
    times.append({"seconds": seconds / passes, "cpuSeconds": cpu_seconds / passes})
    return result


def read():
    with open(source, encoding="utf-8", newline="") as file:
        return file.read().split("\n")[:-1]


def write(lines):
    with open(output, "w", encoding="utf-8", newline="") as file:
        file.writelines(line + "\n" for line in lines)


def normalize():
    from indicnlp.normalize.indic_normalize import IndicNormalizerFactory

    library, lines = IndicNormalizerFactory().get_normalizer("hi").normalize, read()
    controls = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")

    def tidy(line):
        """The rules that Kunar always applies, and the library lacks."""
        return unicodedata.normalize("NFC", " ".join(controls.sub("", line).split()))

    if setting == "alone":
        write(map(tidy, timed(lambda: [library(line) for line in lines], 1)))
    else:
        write(timed(lambda: [tidy(library(line)) for line in lines], 1))


def transliterate():
    from aksharamukha.transliterate import process

    scripts = {"hi": ("Devanagari", "ISO"), "ur": ("Urdu", "Latn")}[setting]
    text = "\n".join(read())
    process(*scripts, text[:100])
    # All lines in one call, which is far quicker than a call for each.
    write(timed(lambda: process(*scripts, text), 1).split("\n"))


def learn():
    from sentencepiece import SentencePieceTrainer

    timed(
        lambda: SentencePieceTrainer.train(
            input=source,
            model_prefix=output,
            model_type="bpe",
            vocab_size=int(setting),
            character_coverage=1.0,
            byte_fallback=True,
            normalization_rule_name="identity",
            num_threads=cores,
            minloglevel=2,
        )
    )


def encode():
    import numpy  # noqa: F401 (loaded before the clock starts)
    from sentencepiece import SentencePieceProcessor

    processor, lines = SentencePieceProcessor(model_file=setting), read()
    timed(lambda: processor.encode_as_numpy(lines, num_threads=cores))
    write(" ".join(map(str, ids)) for ids in timed(lambda: processor.encode(lines, num_threads=cores)))


{"normalize": normalize, "transliterate": transliterate, "learn": learn, "encode": encode}[task]()
print(json.dumps(min(times, key=lambda taken: taken["seconds"])))
