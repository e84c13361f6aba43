"""The few rules of Kunar's that OpusFilter lacks, as plug-ins."""
import unicodedata

import opusfilter


class PairFilter(opusfilter.FilterABC):
    """Drops copies, and pairs whose lengths differ too much once each has its slack."""

    score_direction = opusfilter.CLEAN_TRUE

    def __init__(self, ratio, slack, **kwargs):
        self.ratio = ratio
        self.slack = slack
        super().__init__(**kwargs)

    def score(self, pairs):
        for source, target in pairs:
            a, b = len(source) + self.slack, len(target) + self.slack
            yield source != target and a <= self.ratio * b and b <= self.ratio * a

    def accept(self, score):
        return score


class Nfc(opusfilter.PreprocessorABC):
    def process(self, pairs):
        for pair in pairs:
            yield [unicodedata.normalize("NFC", text) for text in pair]
