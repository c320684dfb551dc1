"""Indexing, stage by stage, beside Recoll."""

import json
import os
import shutil
from pathlib import Path

import corpus
import recoll
from common import CATCHWORD, Run, measure, table

ROUNDS = 3
SMALL_FILES = 5_000
LARGE_FILES = 100_000


def add(folder: Path, library: Path, until: str) -> Run:
    return measure([CATCHWORD, "--library", library, "add", folder, "--until", until])


def large_library(data: Path, work: Path) -> Path:
    """A tagged library of 100,000 files. It is kept in CATCHWORD_BENCH_LARGE, since it takes long to build."""
    home = Path(os.environ.get("CATCHWORD_BENCH_LARGE", work / "large"))
    if not (home / "stages.json").exists():
        shutil.rmtree(home / "library", ignore_errors=True)
        corpus.write_files(data, home / "files", LARGE_FILES, long_share=0.2)
        stages = {until: vars(add(home / "files", home / "library", until)) for until in ("text", "tags")}
        (home / "stages.json").write_text(json.dumps(stages))
    return home / "library"


def compare(name: str, folder: Path, work: Path) -> None:
    runs: dict[str, list[Run]] = {}
    for number in range(ROUNDS):
        place = work / f"{folder.name}-{number}"
        runs.setdefault("recollindex", []).append(recoll.index(folder, place / "recoll"))
        runs.setdefault("add --until text", []).append(add(folder, place / "text", "text"))
        if number == 0 or runs["add"][0].seconds < 20:
            runs.setdefault("add", []).append(add(folder, place / "tags", "tags"))
            runs.setdefault("add again", []).append(add(folder, place / "tags", "tags"))
    best = {stage: min(each, key=lambda run: run.seconds) for stage, each in runs.items()}
    peer = best["recollindex"].seconds
    rows = [[stage, run.seconds, run.cpu_seconds, run.peak_megabytes, peer / run.seconds] for stage, run in best.items()]
    table(name, ["command", "seconds", "CPU seconds", "peak MB", "times Recoll's speed"], rows)


def run(data: Path, work: Path) -> None:
    documents = data / "documents" / "library"
    compare("The mixed library", documents, work)
    stages = [[until, add(documents, work / "stages", until)] for until in ("text", "tags", "passages")]
    rows = [[until, run.seconds, run.cpu_seconds, run.peak_megabytes] for until, run in stages]
    table("Its stages, one after another", ["stage", "seconds", "CPU seconds", "peak MB"], rows)
    corpus.write_files(data, work / "small", SMALL_FILES, long_share=0.0)
    compare(f"{SMALL_FILES:,} small files", work / "small", work)
