"""Recoll, with its default settings, as the peer for indexing and keyword search."""

import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

from common import Run, measure


def index(folder: Path, home: Path) -> Run:
    home.mkdir(parents=True, exist_ok=True)
    # Without the spelling dictionary, which would only slow it down.
    settings = f'topdirs = "{folder}"\nnoaspell = 1\nloglevel = 1\n'
    (home / "recoll.conf").write_text(settings)
    return measure(["recollindex", "-c", home])


def query(home: Path, words: str) -> list[str | Path]:
    """The command for a first page of 20, with abstracts."""
    return ["recollq", "-c", home, "-n", "20", "-A", words]


def milliseconds(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
    return (time.perf_counter() - start) * 1000


def index_megabytes(home: Path) -> float:
    return sum(file.stat().st_size for file in (home / "xapiandb").iterdir()) / 1e6


def own_megabytes(library: Path) -> tuple[float, float]:
    """The size of a Catchword library: all but the stored text, and the stored text."""
    with closing(sqlite3.connect(library / "library.sqlite")) as database:
        (text,) = database.execute("SELECT sum(length(data)) FROM text_chunks").fetchone()
    return (sum(file.stat().st_size for file in library.rglob("*") if file.is_file()) - text) / 1e6, text / 1e6
