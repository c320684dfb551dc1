"""Runs the benchmarks: `cargo xtask bench DATA_DIR [NAME...]`."""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

NAMES = ["formats", "metadata", "embedder", "models", "gpu", "syntax", "keyphrases", "topics", "indexing", "search", "large", "scale", "window"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)} (default: all)")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark {', '.join(unknown)}")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    with tempfile.TemporaryDirectory(prefix="catchword-bench-") as root:
        # Built once, by whichever benchmark needs it first.
        os.environ.setdefault("CATCHWORD_BENCH_LARGE", str(Path(root) / "large-library"))
        for name in arguments.names or NAMES:
            work = Path(root) / name
            work.mkdir()
            print(f"\n## {name}", flush=True)
            importlib.import_module(name).run(arguments.data.resolve(), work)


if __name__ == "__main__":
    main()
