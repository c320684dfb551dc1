"""Prints scientific prose and news with spaCy's Penn Treebank tags, as CoNLL-U.

usage: label.py DATA_DIR

The treebank is web text and has few technical words. The keyphrase sets are left out, so that
scores on them come from text that the tagger has not seen.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import spacy
from spacy.tokens import Span

COLLECTIONS = {
    "search/scifact-documents.jsonl": 3000,
    "topics/bbc.jsonl": 2127,
    "topics/newsgroups.jsonl": 2000,
}
PDF_PAGES = 25


def documents(data: Path) -> Iterator[str]:
    for name, count in COLLECTIONS.items():
        with open(data / name, encoding="utf-8") as lines:
            yield from (json.loads(line)["text"] for line in islice(lines, count))
    for pdf in sorted((data / "documents/library").rglob("*.pdf")):
        command = ["pdftotext", "-q", "-l", str(PDF_PAGES), str(pdf), "-"]
        yield subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def paragraphs(data: Path) -> Iterator[str]:
    for document in documents(data):
        for paragraph in re.split(r"\n\s*\n", document):
            words = re.sub(r"(?m)^[>|: ]+", "", paragraph).split()  # without the marks of quoted mail
            if len(words) >= 4:
                yield " ".join(words)


def is_english_prose(sentence: Span) -> bool:
    """Tables, formulae and other languages would teach the tagger spaCy's guesses."""
    size = len(sentence)
    words = sum(token.is_alpha and token.is_ascii for token in sentence)
    stop_words = sum(token.is_stop for token in sentence)
    return 4 <= size <= 80 and words >= 0.65 * size and (size < 9 or stop_words >= 0.15 * size)


def main(data: Path) -> None:
    nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    nlp.add_pipe("sentencizer")
    for paragraph in nlp.pipe(paragraphs(data), batch_size=32):
        for sentence in filter(is_english_prose, paragraph.sents):
            for number, token in enumerate(sentence, 1):
                spacing = "_" if token.whitespace_ else "SpaceAfter=No"
                print(number, token.text, "_", "_", token.tag_, *"____", spacing, sep="\t")
            print()


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    main(Path(sys.argv[1]))
