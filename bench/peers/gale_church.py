"""Aligns two files of one sentence a line with NLTK's Gale-Church, and prints the linked line numbers as JSON."""

import json
import sys

from nltk.translate.gale_church import align_blocks


def lengths(path):
    with open(path, encoding="utf-8") as lines:
        return [len(line.strip()) for line in lines]


print(json.dumps(align_blocks(lengths(sys.argv[1]), lengths(sys.argv[2]))))
