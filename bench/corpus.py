"""Folders of many files, made by mixing the sentences of the public collections."""

import os
import random
import re
from pathlib import Path

from common import read_jsonl

SHORT_WORDS = 60
LONG_WORDS = 1600
# Files that were just written would be waited for.
WRITTEN_FROM, WRITTEN_TO = 1_200_000_000, 1_700_000_000


def subjects(data: Path) -> dict[str, list[list[str]]]:
    """Each subject's documents, as lists of sentences."""
    rows = [row for path in sorted((data / "topics").glob("*.jsonl")) for row in read_jsonl(path)]
    rows += [{**row, "label": "science"} for row in read_jsonl(data / "search" / "scifact-documents.jsonl")]
    grouped: dict[str, list[list[str]]] = {}
    for row in rows:
        if sentences := re.split(r"(?<=[.!?]) ", " ".join(row["text"].split())):
            grouped.setdefault(row["label"], []).append(sentences)
    return grouped


def write_files(data: Path, folder: Path, count: int, long_share: float) -> None:
    """Writes text files, of which `long_share` are long. No two are the same."""
    chance = random.Random(count)
    grouped = subjects(data)
    labels = chance.choices(list(grouped), weights=[len(each) for each in grouped.values()], k=count)
    for number, label in enumerate(labels):
        wanted = LONG_WORDS if chance.random() < long_share else SHORT_WORDS
        paragraphs: list[str] = []
        while wanted > 0:
            sentences = chance.choice(grouped[label])
            start = chance.randrange(len(sentences))
            words = " ".join(sentences[start : start + 6]).split()[:wanted]
            paragraphs.append(" ".join(words))
            wanted -= len(words)
        path = folder / f"shelf-{number % 20}" / f"box-{number % 500}" / f"note-{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join([*paragraphs, f"No. {number}\n"]), encoding="utf-8")
        written = chance.randrange(WRITTEN_FROM, WRITTEN_TO)
        os.utime(path, (written, written))


def queries(data: Path, count: int) -> list[str]:
    """Single words as often as the text has them, so with the commonest; pairs; phrases; operators; questions."""
    chance = random.Random(1)
    documents = [document for each in subjects(data).values() for document in each]
    questions = [row["query"] for row in read_jsonl(data / "search" / "scifact-queries.jsonl")]

    def words(length: int) -> list[str]:
        found: list[str] = []
        while len(found) < length:
            found = re.findall(r"[a-z]{2,}", chance.choice(chance.choice(documents)).lower())
        start = chance.randrange(len(found) - length + 1)
        return found[start : start + length]

    shapes = ["{0}", "{0}", "{0} {1}", "{0} {2}", "{0} {1} {2}", '"{0} {1}"', "{0} -{2}", "{0} OR {2}", "{1} ext:txt"]
    return [chance.choice(questions) if n % 10 == 0 else chance.choice(shapes).format(*words(3)) for n in range(count)]
