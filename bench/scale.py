"""Libraries of 100,000 and 1,000,000 documents, beside Recoll and tantivy."""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import median

import tantivy

import corpus
import recoll
from common import CATCHWORD, measure, percentile, table
from indexing import add, large_library
from large import keystrokes

QUERY_COUNT = 200
COMMAND_RUN_COUNT = 21
INDEXING_RUN_COUNT = 3
HUGE_FILE_COUNT = 1_000_000
TYPED_QUERY_COUNT = 100
SAVED_FILE_COUNT = 7
SAVE_INTERVAL_SECONDS = 3
POLL_INTERVAL_SECONDS = 0.02

# Gives each content the keyphrases, vector, tags and topic of one in the attached library.
COPY_EXTRACTIONS = """
CREATE TEMP TABLE sources (id INTEGER PRIMARY KEY, content_id INTEGER);
INSERT INTO sources (content_id) SELECT content_id FROM source.extractions;
CREATE TEMP TABLE pairs AS SELECT contents.id, sources.content_id AS source_id
FROM main.contents CROSS JOIN sources ON sources.id = contents.id % (SELECT max(id) FROM sources) + 1;
DELETE FROM main.cache_keys;
INSERT INTO main.cache_keys SELECT id, key FROM source.cache_keys;
INSERT INTO main.extractions SELECT id, keyphrases, terms
FROM pairs CROSS JOIN source.extractions ON content_id = source_id;
INSERT INTO main.vectors (content_id, is_passages, model_key, data) SELECT pairs.id, 0, model_key, data
FROM pairs CROSS JOIN source.vectors ON content_id = source_id AND is_passages = 0;
UPDATE main.contents SET (reader_key, keyphrases_key, terms_key) =
    (SELECT reader_key, keyphrases_key, terms_key FROM source.contents WHERE keyphrases_key > 0 LIMIT 1);
INSERT INTO main.automatic_tags SELECT * FROM source.automatic_tags;
INSERT INTO main.automatic_tag_variants SELECT * FROM source.automatic_tag_variants;
INSERT INTO main.automatic_taggings SELECT id, tag_id, weight
FROM pairs CROSS JOIN source.automatic_taggings ON content_id = source_id;
INSERT INTO main.clusters SELECT id, position, name, parent_id, 0 FROM source.clusters;
INSERT INTO main.cluster_members SELECT id, cluster_id, x, y
FROM pairs CROSS JOIN source.cluster_members ON content_id = source_id;
UPDATE main.clustering
SET key = (SELECT key FROM source.clustering), clustered_count = (SELECT count(*) FROM pairs);
"""


def index_with_tantivy(files: Path, directory: Path) -> None:
    """Indexes and stores each file's path and text, with tantivy's default settings."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("path", stored=True)
    builder.add_text_field("body", stored=True)
    directory.mkdir()
    writer = tantivy.Index(builder.build(), path=str(directory)).writer()
    for path in files.rglob("*.txt"):
        writer.add_document(tantivy.Document(path=str(path), body=path.read_text(encoding="utf-8")))
    writer.commit()
    writer.wait_merging_threads()


def compare_text_stage(files: Path, work: Path) -> None:
    output = work / "index"
    commands: dict[str, list[str | Path]] = {
        "add --until text": [CATCHWORD, "--library", output, "add", files, "--until", "text"],
        "tantivy": [sys.executable, __file__, files, output],
    }
    rows = []
    for _ in range(INDEXING_RUN_COUNT):
        for name, command in commands.items():
            run = measure(command)
            rows.append([name, run.seconds, run.cpu_seconds, run.peak_megabytes])
            shutil.rmtree(output)
    table("Indexing 100,000 files", ["command", "seconds", "CPU seconds", "peak MB"], sorted(rows))


def summarize(name: str, milliseconds: Sequence[float]) -> list[object]:
    return [name, len(milliseconds), median(milliseconds), percentile(milliseconds, 0.95)]


def time_commands(data: Path, library: Path, files: Path) -> None:
    recoll_directory = library.parent / "recoll"
    if not recoll_directory.exists():
        recoll.index(files, recoll_directory)
    catchword: list[str | Path] = [CATCHWORD, "--library", library]
    searches: dict[str, list[float]] = {"search --exact": [], "recollq": []}
    for query in corpus.queries(data, QUERY_COUNT):
        searches["search --exact"].append(recoll.milliseconds([*catchword, "search", query, "--exact"]))
        searches["recollq"].append(recoll.milliseconds(recoll.query(recoll_directory, query)))
    rows = [summarize(name, times) for name, times in searches.items()]
    paths = sorted(files.glob("shelf-0/box-0/*.txt"))[:COMMAND_RUN_COUNT]
    for command in ["status", "tags", "list FILE", "tag add benchmark FILE"]:
        runs = [[path if word == "FILE" else word for word in command.split()] for path in paths]
        rows.append(summarize(command, [recoll.milliseconds([*catchword, *run]) for run in runs]))
    measure([*catchword, "tag", "remove", "benchmark", *paths])
    table("100,000 files, a process each", ["command", "runs", "median ms", "95th percentile"], rows)


def build_huge_library(data: Path, source_library: Path) -> Path:
    """Returns a library of short files with copied extractions. It is kept beside `source_library`."""
    directory = source_library.parent / "huge"
    library, marker = directory / "library", directory / "complete"
    if marker.exists():
        return library
    shutil.rmtree(library, ignore_errors=True)
    if not (directory / "files").exists():
        corpus.write_files(data, directory / "files", HUGE_FILE_COUNT, long_share=0.0)
    runs = {"add --until text": add(directory / "files", library, "text")}
    with closing(sqlite3.connect(library / "library.sqlite")) as database:
        database.execute("ATTACH ? AS source", [str(source_library / "library.sqlite")])
        database.execute("PRAGMA cache_size = -2000000")
        database.executescript(f"BEGIN; {COPY_EXTRACTIONS} COMMIT")
    runs["update, which refreshes the catalog"] = measure([CATCHWORD, "--library", library, "update"])
    rows = [[name, run.seconds, run.peak_megabytes] for name, run in runs.items()]
    table("Building the library of 1,000,000", ["stage", "seconds", "peak MB"], rows)
    marker.touch()
    return library


def time_keystrokes(data: Path, library: Path) -> None:
    command: list[str | Path] = [CATCHWORD, "--library", library, "--json", "search", "-"]
    command += ["--counts", "--typing"]
    run = measure(command, stdin="\n".join(keystrokes(corpus.queries(data, TYPED_QUERY_COUNT))))
    row = [*summarize("a keystroke", [answer["milliseconds"] for answer in run.rows()]), run.peak_megabytes]
    table("1,000,000 documents", ["search with counts", "runs", "median ms", "95th", "peak MB"], [row])


def time_saved_files(data: Path, library: Path, directory: Path) -> None:
    """Times from the saving of a file until another process finds it tagged, while `watch` runs."""
    directory.mkdir()
    catchword: list[str | Path] = [CATCHWORD, "--library", library]
    texts = [" ".join(documents[0][:6]) for documents in corpus.subjects(data).values()]
    search: list[str | Path] = [*catchword, "--json", "search", "-", "--exact"]
    milliseconds = []
    with (
        subprocess.Popen([*catchword, "watch", directory], stderr=subprocess.PIPE) as indexer,
        subprocess.Popen(search, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as searcher,
    ):
        assert indexer.stderr
        assert searcher.stdin
        assert searcher.stdout
        # `watch` prints its first line when the initial scan has ended.
        indexer.stderr.readline()
        for text in texts[:SAVED_FILE_COUNT]:
            time.sleep(SAVE_INTERVAL_SECONDS)
            word, start, total = f"saved{time.time_ns()}", time.perf_counter(), 0
            (directory / f"{word}.txt").write_text(f"{text}\n\n{word}", encoding="utf-8")
            while not total:
                time.sleep(POLL_INTERVAL_SECONDS)
                print(f"{word} is:ready -is:untagged", file=searcher.stdin, flush=True)
                total = json.loads(searcher.stdout.readline())["total"]
            milliseconds.append((time.perf_counter() - start) * 1000)
        indexer.kill()
    row = [len(milliseconds), median(milliseconds), max(milliseconds)]
    table("From saving a file until it is searchable and tagged", ["files", "median ms", "longest"], [row])


def run(data: Path, work: Path) -> None:
    library = large_library(data, work)
    files = library.parent / "files"
    compare_text_stage(files, work)
    time_commands(data, library, files)
    huge_library = build_huge_library(data, library)
    time_keystrokes(data, huge_library)
    time_saved_files(data, huge_library, work / "saved")


if __name__ == "__main__":
    index_with_tantivy(Path(sys.argv[1]), Path(sys.argv[2]))
