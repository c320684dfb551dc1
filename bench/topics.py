"""Topics and tags on two labelled collections: quality through the command, and speed beside BERTopic."""

import hashlib
import json
import os
import sqlite3
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from common import CATCHWORD, Run, measure, read_jsonl, table
from corpus import WRITTEN_FROM
from sklearn.metrics import adjusted_mutual_info_score

TIMER = CATCHWORD.parent / "examples" / "time_topics"
COLLECTIONS = ["bbc", "newsgroups"]
DIMENSIONS = 384
LARGE = 100_000
UNSORTED = 0


@dataclass
class Collection:
    """An indexed collection. Every list is in the order of `paths`."""

    library: Path
    paths: list[str]
    labels: list[str]
    texts: list[str]
    listed: list[dict[str, Any]]
    vectors: np.ndarray


def catchword(library: Path, *arguments: str | Path) -> list[dict[str, Any]]:
    return measure([CATCHWORD, "--library", library, "--json", *arguments]).rows()


def write(rows: list[dict[str, Any]], folder: Path) -> dict[str, dict[str, Any]]:
    """Names each file by its hash, which gives no label away."""
    folder.mkdir(parents=True)
    by_path = {str(folder / f"{hashlib.sha256(row['text'].encode()).hexdigest()[:16]}.txt"): row for row in rows}
    for path, row in by_path.items():
        Path(path).write_text(row["text"], encoding="utf-8")
        os.utime(path, (WRITTEN_FROM, WRITTEN_FROM))
    return by_path


def stored_vectors(library: Path) -> dict[str, np.ndarray]:
    """A document's vector is the end of its blob, a signed byte a dimension."""
    query = """SELECT path, data FROM locations JOIN contents USING (document_id)
               JOIN vectors ON content_id = contents.id AND is_passages = 0"""
    with closing(sqlite3.connect(library / "library.sqlite")) as database:
        rows = database.execute(query).fetchall()
    vectors = {os.fsdecode(path): np.frombuffer(blob[-DIMENSIONS:], np.int8).astype(np.float32) for path, blob in rows}
    return {path: vector / np.linalg.norm(vector) for path, vector in vectors.items()}


def index(rows: list[dict[str, Any]], home: Path) -> Collection:
    by_path, library = write(rows, home / "files"), home / "library"
    catchword(library, "add", home / "files")
    paths, vectors = sorted(by_path), stored_vectors(library)
    listed = {row["path"]: row for row in catchword(library, "list")}
    return Collection(
        library,
        paths,
        [by_path[path]["label"] for path in paths],
        [by_path[path]["text"] for path in paths],
        [listed[path] for path in paths],
        np.array([vectors[path] for path in paths]),
    )


def top_topics(collection: Collection) -> list[int]:
    tops = [topic for topic in catchword(collection.library, "topics") if topic["parent"] is None]
    homes = {path: topic["id"] for topic in tops for path in topic["paths"]}
    return [homes.get(path, UNSORTED) for path in collection.paths]


def topic_quality(labels: list[str], topics: list[int]) -> list[object]:
    count, unsorted = len(set(topics) - {UNSORTED}), 100 * topics.count(UNSORTED) / len(topics)
    return [float(adjusted_mutual_info_score(labels, topics)), count, unsorted]


def tag_quality(collection: Collection) -> list[object]:
    carriers: dict[str, list[int]] = {}
    for at, row in enumerate(collection.listed):
        for tag in row["tags"]:
            carriers.setdefault(tag["name"], []).append(at)
    size, assignments = len(collection.paths), sum(map(len, carriers.values()))
    shared = [each for each in carriers.values() if len(each) > 1]
    in_class = sum(max(Counter(collection.labels[at] for at in each).values()) for each in carriers.values())
    return [
        len(carriers),
        len(carriers) - len(shared),
        assignments / size,
        100 * len({at for each in shared for at in each}) / size,
        100 * max(map(len, shared)) / size,
        100 * in_class / assignments,
    ]


def time_steps(collections: list[Collection], count: int) -> Run:
    lines = [
        json.dumps({"text": text, "vector": vector.tolist(), "keyphrases": [it["text"] for it in row["keyphrases"]]})
        for each in collections
        for text, vector, row in zip(each.texts, each.vectors, each.listed)
    ]
    return measure([TIMER, str(count)], stdin="\n".join(lines))


def bertopic(collection: Collection) -> tuple[list[int], float]:
    """Its topics, with 0 for none, and the seconds that they took."""
    from bertopic import BERTopic

    start = time.perf_counter()
    topics, _ = BERTopic().fit_transform(collection.texts, collection.vectors)
    return [topic + 1 for topic in topics], time.perf_counter() - start


def run(data: Path, work: Path) -> None:
    rows = {name: read_jsonl(data / "topics" / f"{name}.jsonl") for name in COLLECTIONS}
    collections = {name: index(rows[name], work / name) for name in COLLECTIONS}
    # The first run compiles BERTopic's kernels, and is not counted.
    bertopic(collections["bbc"])

    quality, steadiness, speed = [], [], []
    for (name, collection), other in zip(collections.items(), reversed(COLLECTIONS)):
        ours, (theirs, peer) = top_topics(collection), bertopic(collection)
        quality.append([name, "Catchword", *topic_quality(collection.labels, ours)])
        quality.append([name, "BERTopic", *topic_quality(collection.labels, theirs)])

        steps = time_steps([collection], 0).rows()[0]
        whole = steps["terms"] + steps["clustering"] + steps["names"]
        speed.append([name, peer, steps["clustering"], peer / steps["clustering"], whole, peer / whole])

        write(rows[other][::19][: len(ours) // 20], work / name / "more")
        catchword(collection.library, "add", work / name / "more")
        stayed = sum(before == after for before, after in zip(ours, top_topics(collection)))
        steadiness.append([name, 100 * stayed / len(ours), 100 * steps["steady"]])

    table("Top-level topics", ["set", "by", "adjusted mutual information", "topics", "% in none"], quality)
    table("% of documents that stay after 5% more", ["set", "after `add`", "if clustered afresh"], steadiness)
    header = ["set", "tags", "single-use", "a document", "% sharing a tag", "% on the widest", "% in its class"]
    table("Tags", header, [[name, *tag_quality(collection)] for name, collection in collections.items()])
    header = ["set", "BERTopic", "clustering", "times as fast", "with terms and names", "times as fast"]
    table("Seconds, from the same vectors", header, speed)

    large = time_steps(list(collections.values()), LARGE)
    header = ["clustering", "names", "tags", "map"]
    seconds = [large.rows()[0][step] for step in header]
    table(f"Seconds for {LARGE:,} documents", [*header, "peak MB"], [[*seconds, large.peak_megabytes]])
