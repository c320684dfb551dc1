"""The GPU's results beside the CPU's. With `VK_DRIVER_FILES` naming lavapipe it runs without one."""

import json
from pathlib import Path

from common import CATCHWORD, measure, read_jsonl, table
from embedder import MODEL, catchword, cosines, pytorch

# What a GPU in software gets through in about a minute.
DOCUMENTS = 60
PASSAGES = 10


def run(data: Path, work: Path) -> None:
    status = measure([CATCHWORD, "status", "--json", "--device", "gpu", "--library", work / "library"])
    if not (gpu := status.rows()[0]["device"]).startswith("gpu"):
        print(f"\nNot measured: the device is {gpu}.")
        return
    documents = read_jsonl(data / "keyphrases" / "inspec.jsonl")[:DOCUMENTS]
    gold = work / "gold.jsonl"
    gold.write_text("".join(json.dumps(document) + "\n" for document in documents))
    texts = [document["text"] for document in documents[:PASSAGES]] + documents[0]["keyphrases"]
    expected, _ = pytorch(f"sentence-transformers/{MODEL}")(texts)
    rows = []
    for device in ("cpu", "gpu"):
        with catchword(MODEL, device) as embed:
            lowest = cosines(embed(texts)[0], expected).min()
        scores = measure([CATCHWORD, "evaluate", "--json", "--device", device, gold]).rows()[0]["scores"]
        rows.append([device, f"{lowest:.6f}", *(f"{score['f1']:.1f}" for score in scores)])
    header = ["device", "lowest cosine with floats", "F1@5", "F1@10", "F1@15"]
    table(f"{gpu} on {DOCUMENTS} abstracts", header, rows)
