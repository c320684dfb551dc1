"""Other models' vectors against those of sentence-transformers, from folders exported to ONNX and by name."""

from pathlib import Path

from common import read_jsonl, table
from embedder import catchword, cosines, pytorch

MULTILINGUAL = "paraphrase-multilingual-MiniLM-L12-v2"
ODD_TEXTS = [
    "stem cells",
    "  Größe und Preis der Wärmepumpe \n",
    "東京の天気は明日どうですか。",
    "Счёт за электричество, 2021 г.",
    "فاتورة الكهرباء",
    "C++ and .NET: state-of-the-art 🙂",
    "",
]


def export(name: str, folder: Path) -> Path:
    """Saves a sentence-transformers model, with its network as `model.onnx`."""
    import torch
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(f"sentence-transformers/{name}", device="cpu")
    model.save(str(folder), create_model_card=False)
    sample = model.tokenize(["a sample", "and a longer one"])
    inputs = ["input_ids", "attention_mask"]
    torch.onnx.export(
        model[0].auto_model,
        tuple(sample[name] for name in inputs),
        folder / "model.onnx",
        input_names=inputs,
        output_names=["last_hidden_state"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in [*inputs, "last_hidden_state"]},
        dynamo=False,
    )
    return folder


def run(data: Path, work: Path) -> None:
    sets = ("inspec", "duc2001", "wikinews-fr", "bn-pt")
    texts = [row["text"] for name in sets for row in read_jsonl(data / "keyphrases" / f"{name}.jsonl")[:3]]
    texts += ODD_TEXTS
    rows = []
    for name in ("all-mpnet-base-v2", MULTILINGUAL):
        folder = export(name, work / name)
        expected, python_seconds = pytorch(folder)(texts)
        ways: dict[str, str | Path] = {"folder, in floats": folder}
        if name == MULTILINGUAL:
            ways["name, in integers"] = name
        for way, model in ways.items():
            with catchword(model) as embed:
                vectors, seconds = embed(texts)
            agreement = cosines(vectors, expected)
            rows.append([name, way, f"{agreement.mean():.6f}", f"{agreement.min():.6f}", python_seconds / seconds])
    header = ["model", "given as", "cosine with Python", "lowest", "Catchword is faster by"]
    table(f"{len(texts)} texts in seven languages", header, rows)
