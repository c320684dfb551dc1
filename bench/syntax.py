"""The English tagger and parser beside spaCy's, on one core and the tokens of the treebank's test split."""

import os
import re
import time
from pathlib import Path

from common import CATCHWORD, measure, table

TRAINER = CATCHWORD.parent / "examples" / "train_syntax"
STEPS = {"Tagging": "tagger", "Parsing": "parser"}


def sentences(data: Path) -> list[list[str]]:
    blocks = (data / "treebank/en_ewt-ud-test.conllu").read_text(encoding="utf-8").strip().split("\n\n")
    return [re.findall(r"(?m)^\d+\t([^\t]+)", block) for block in blocks]


def spacy_speed(component: str, test: list[list[str]]) -> float:
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load("en_core_web_sm", enable=["tok2vec", component])
    documents = [Doc(nlp.vocab, words=words) for words in test]
    start = time.process_time()
    count = sum(map(len, nlp.pipe(documents)))
    return count / (time.process_time() - start)


def run(data: Path, work: Path) -> None:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        lines = measure([TRAINER, "--score-only", data]).output.splitlines()
        theirs = {step: spacy_speed(component, sentences(data)) for step, component in STEPS.items()}
    finally:
        os.sched_setaffinity(0, cores)
    scores = dict(line.split(": ") for line in lines)
    ours = {step: float(scores.pop(step).split()[0]) for step in STEPS}
    table("English syntax on UD English-EWT's test split", ["measure", "score"], scores.items())
    table(
        "Its speed, in words a second",
        ["step", "Catchword", "spaCy", "times spaCy"],
        [[step, ours[step], theirs[step], ours[step] / theirs[step]] for step in STEPS],
    )
