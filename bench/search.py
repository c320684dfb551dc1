"""Search quality on SciFact, and the time of one whole search process beside `recollq`."""

import math
import os
from pathlib import Path
from statistics import mean, median
from typing import Any

import corpus
import recoll
from common import CATCHWORD, measure, percentile, read_jsonl, table
from indexing import add

QUERIES = 100
# The weights of the ranking were chosen on the even-numbered queries.
HALVES = {"tuned on (even)": slice(0, None, 2), "unseen (odd)": slice(1, None, 2), "all": slice(None)}


def ndcg_at_10(answer: dict[str, Any], relevant: list[str]) -> float:
    found = [Path(result["path"]).stem for result in answer["results"][:10]]
    gain = sum(1 / math.log2(rank + 2) for rank, name in enumerate(found) if name in relevant)
    return gain / sum(1 / math.log2(rank + 2) for rank in range(min(10, len(relevant))))


def write_scifact(data: Path, folder: Path) -> None:
    folder.mkdir()
    for row in read_jsonl(data / "search" / "scifact-documents.jsonl"):
        path = folder / f"{row['id']}.txt"
        path.write_text(row["text"], encoding="utf-8")
        os.utime(path, (corpus.WRITTEN_FROM, corpus.WRITTEN_FROM))


def quality(data: Path, library: Path) -> list[float]:
    rows = read_jsonl(data / "search" / "scifact-queries.jsonl")
    command = [CATCHWORD, "--library", library, "--json", "search", "-", "--limit", "10"]
    answers = measure(command, stdin="".join(row["query"] + "\n" for row in rows)).rows()
    scores = [ndcg_at_10(answer, row["relevant"]) for answer, row in zip(answers, rows, strict=True)]
    return [mean(scores[half]) for half in HALVES.values()]


def whole_process(data: Path, work: Path) -> None:
    documents, library, home = data / "documents" / "library", work / "mixed", work / "recoll"
    add(documents, library, "tags")
    recoll.index(documents, home)
    times: dict[str, list[float]] = {"catchword search --exact": [], "catchword search": [], "recollq": []}
    for query in corpus.queries(data, QUERIES):
        search: list[str | Path] = [CATCHWORD, "--library", library, "search", query]
        for each, command in zip(times.values(), [[*search, "--exact"], search, recoll.query(home, query)]):
            each.append(recoll.milliseconds(command))
    rows = [[name, median(each), percentile(each, 0.95)] for name, each in times.items()]
    table("One search of the mixed library, whole process", ["command", "median ms", "95th percentile ms"], rows)
    sizes = [*recoll.own_megabytes(library), recoll.index_megabytes(home)]
    table("Its size in MB", ["index", "stored text", "Recoll"], [sizes])


def run(data: Path, work: Path) -> None:
    write_scifact(data, work / "scifact")
    rows = []
    for until in ("text", "tags"):
        add(work / "scifact", work / "library", until)
        rows.append([until, *quality(data, work / "library")])
    table("nDCG@10 on SciFact", ["indexed until", *HALVES], rows)
    whole_process(data, work)
