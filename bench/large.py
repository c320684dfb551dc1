"""A library of 100,000 files: indexing, checking and searching it, beside Recoll. The first run takes a quarter of an hour."""

import json
import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

import corpus
import recoll
from common import CATCHWORD, measure, percentile, table
from indexing import large_library

QUERIES = 200
CHANGES = 5
FILES_ADDED = 30_000


def keystrokes(queries: list[str]) -> list[str]:
    return [query[:end] for query in queries for end in range(1, len(query) + 1)]


def search_times(library: Path, queries: list[str], *options: str) -> list[float]:
    command = [CATCHWORD, "--library", library, "--json", "search", "-", "--counts", *options]
    return [answer["milliseconds"] for answer in measure(command, stdin="\n".join(queries)).rows()]


def while_indexing(data: Path, library: Path, queries: list[str], work: Path) -> list[float]:
    corpus.write_files(data, work / "more", FILES_ADDED, long_share=0.2)
    command = [CATCHWORD, "--library", library, "watch", work / "more"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as indexer:
        try:
            return search_times(library, queries, "--typing")
        finally:
            indexer.kill()


def seconds_until_found(library: Path, folder: Path) -> list[float]:
    """From the saving of a new file until another process finds it, while `watch` runs."""
    folder.mkdir()
    command = [CATCHWORD, "--library", library]
    search = [*command, "--json", "search", "-", "--exact"]
    times = []
    with (
        subprocess.Popen([*command, "watch", folder], stderr=subprocess.DEVNULL) as indexer,
        subprocess.Popen(search, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as searcher,
    ):
        assert searcher.stdin and searcher.stdout
        for number in range(CHANGES):
            time.sleep(4)
            start = time.perf_counter()
            (folder / f"{number}.txt").write_text(f"The parcel has the code arrival{number}.")
            found = 0
            while not found:
                time.sleep(0.05)
                searcher.stdin.write(f"arrival{number}\n")
                found = json.loads(searcher.stdout.readline())["total"]
            times.append(time.perf_counter() - start)
        indexer.kill()
    return times


def run(data: Path, work: Path) -> None:
    library = large_library(data, work)
    home, peer = library.parent / "recoll", library.parent / "recoll.json"
    if not peer.exists():
        shutil.rmtree(home, ignore_errors=True)
        peer.write_text(json.dumps(vars(recoll.index(library.parent / "files", home))))
    runs = json.loads((library.parent / "stages.json").read_text())
    runs["update, unchanged"] = vars(measure([CATCHWORD, "--library", library, "update"]))
    runs["recollindex"] = json.loads(peer.read_text())
    rows = [[name, run["seconds"], run["cpu_seconds"], run["peak_megabytes"]] for name, run in runs.items()]
    table("Indexing", ["stage", "seconds", "CPU seconds", "peak MB"], rows)
    table("Size in MB", ["index", "stored text", "Recoll"], [[*recoll.own_megabytes(library), recoll.index_megabytes(home)]])

    copy = shutil.copytree(library, work / "copy")
    waits = seconds_until_found(copy, work / "arrivals")
    table("From saving a file until it is found", ["median seconds", "longest"], [[median(waits), max(waits)]])

    queries = corpus.queries(data, QUERIES)
    times = {
        "every keystroke": search_times(library, keystrokes(queries), "--typing"),
        "every keystroke, while indexing": while_indexing(data, copy, keystrokes(queries[:80]), work),
        "whole queries": search_times(library, queries),
        "whole queries, recollq (a process each)": [recoll.milliseconds(recoll.query(home, query)) for query in queries],
    }
    rows = [[name, len(each), median(each), percentile(each, 0.95), percentile(each, 0.99)] for name, each in times.items()]
    table("A first page with snippets and counts", ["queries", "count", "median ms", "95th percentile", "99th"], rows)
