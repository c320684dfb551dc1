"""Metadata extraction: the share of right, wrong and missing values for each set of labelled documents."""

import hashlib
import json
import re
import runpy
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from common import CATCHWORD, measure, read_jsonl, table

# Each directory has an `expected.jsonl`, whose paths are relative to the directory.
DATA_SETS = ["metadata", "household"]
UNSCORED_FIELDS = {"file", "subject", "language"}
# The listed field that an expected field is compared with, where the names differ.
LISTED_FIELDS = {"surnames": "authors", "year": "date"}
OUTCOMES = ["right", "wrong", "missing"]

Row = dict[str, Any]


def get_half(expected: Row) -> str:
    """Assigns all documents of one issuer to one half, so that no template is in both."""
    key = re.sub(r"[\W_]", "", expected.get("issuer", "").casefold())[:10] or Path(expected["file"]).name
    return "held out" if hashlib.sha256(key.encode()).digest()[0] % 2 else "tuning"


def list_documents(directory: Path, library: Path) -> dict[str, Row]:
    """Indexes the text of `directory`, and returns each listed row by its file name."""
    command: list[str | Path] = [CATCHWORD, "--library", library]
    measure([*command, "add", directory, "--until", "text"])
    rows = map(json.loads, filter(None, measure([*command, "--json", "list"]).output.split("\n")))
    return {Path(row["path"]).name: row for row in rows}


def run(data: Path, work: Path) -> None:
    is_correct = runpy.run_path(str(data / "metadata" / "score.py"))["is_correct"]
    counts: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for data_set in DATA_SETS:
        rows_by_name = list_documents(data / data_set, work / data_set)
        for expected in read_jsonl(data / data_set / "expected.jsonl"):
            path = Path(expected["file"])
            row = rows_by_name.get(path.name, {})
            group = path.parts[0] if data_set == "metadata" else data_set
            for field in expected.keys() - UNSCORED_FIELDS:
                if is_correct(field, expected[field], row):
                    outcome = "right"
                else:
                    outcome = "wrong" if row.get(LISTED_FIELDS.get(field, field)) else "missing"
                counts[get_half(expected), group, field][outcome] += 1
    for half in ["held out", "tuning"]:
        rows = [
            [group, field, count.total(), *(f"{count[outcome] / count.total():.0%}" for outcome in OUTCOMES)]
            for (row_half, group, field), count in sorted(counts.items())
            if row_half == half
        ]
        table(f"Metadata, {half}", ["documents", "field", "values", *OUTCOMES], rows)
