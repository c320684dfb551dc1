"""What the benchmarks share: running a program under measurement, and printing tables."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

ROOT = Path(__file__).resolve().parent.parent
CATCHWORD = ROOT / "target" / "release" / "catchword"


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str

    def rows(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.split("\n") if line]


def measure(
    command: Sequence[str | Path], stdin: str = "", env: Mapping[str, str] | None = None
) -> Run:
    """Runs a program to its end. Its time and memory include those of its child processes."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        source.write(stdin.encode())
        source.seek(0)
        before, start, peak = os.times(), time.perf_counter(), 0
        process = psutil.Popen(command, stdin=source, stdout=out, stderr=err, env={**os.environ, **(env or {})})
        while process.poll() is None:
            peak = max(peak, resident_bytes(process))
            try:
                # A short run is watched closely, and a long one is left in peace.
                process.wait(timeout=min(0.1, (time.perf_counter() - start) / 10))
            except psutil.TimeoutExpired:
                pass
        seconds, after = time.perf_counter() - start, os.times()
        out.seek(0)
        err.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(f"{command[0]} failed: {err.read().decode(errors='replace')}")
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return Run(seconds, cpu, peak / 1e6, out.read().decode(errors="replace"))


def resident_bytes(process: psutil.Process) -> int:
    try:
        return sum(member.memory_info().rss for member in [process, *process.children(recursive=True)])
    except psutil.NoSuchProcess:
        return 0


def read_jsonl(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def percentile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[min(len(ordered) - 1, int(share * len(ordered)))]


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table, with floats to three significant digits."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return str(value)

    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(cell, row)) + " |", flush=True)
