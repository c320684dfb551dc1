"""The default model beside ONNX Runtime's own graphs and PyTorch, on one core. No time includes loading."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import psutil
from common import ROOT, read_jsonl, table
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "all-MiniLM-L6-v2"
EXPORT = {"repo_id": "Xenova/all-MiniLM-L6-v2", "revision": "751bff37182d3f1213fa05d7196b954e230abad9"}
FLOATS = "sentence-transformers, in floats"

Vectors = NDArray[np.float32]
# Gives the vectors of some texts, and the CPU seconds that they took.
Embed = Callable[[Sequence[str]], tuple[Vectors, float]]


@contextmanager
def catchword(model: str | Path, device: str = "cpu") -> Iterator[Embed]:
    command = [ROOT / "target" / "release" / "examples" / "embed", model, device, "1"]
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def embed(texts: Sequence[str]) -> tuple[Vectors, float]:
            before = sum(process.cpu_times()[:2])
            print(json.dumps(texts), file=process.stdin, flush=True)
            vectors, _ = json.loads(process.stdout.readline())
            return np.array(vectors, np.float32), sum(process.cpu_times()[:2]) - before

        embed([])
        yield embed


def timed(encode: Callable[[Sequence[str]], Vectors]) -> Embed:
    def embed(texts: Sequence[str]) -> tuple[Vectors, float]:
        start = time.process_time()
        vectors = encode(texts)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), time.process_time() - start

    return embed


def pytorch(model: str | Path) -> Embed:
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    return timed(SentenceTransformer(str(model), device="cpu").encode)


def exported(name: str) -> str:
    from huggingface_hub import hf_hub_download

    return hf_hub_download(filename=name, **EXPORT)


@cache
def tokenizer() -> Tokenizer:
    loaded = Tokenizer.from_file(exported("tokenizer.json"))
    loaded.no_padding()
    loaded.enable_truncation(256)
    return loaded


def tokenize(texts: Sequence[str]) -> list[list[int]]:
    return [tokenizer().encode(text).ids for text in texts]


def onnx_runtime(network: str | Path) -> Embed:
    """At its best: texts of one length together, in batches that fit the processor's cache."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(network, options)

    def encode(texts: Sequence[str]) -> Vectors:
        ids = tokenize(texts)
        vectors = np.empty((len(texts), 384), np.float32)
        for length in set(map(len, ids)):
            alike = [index for index, text in enumerate(ids) if len(text) == length]
            for batch in np.array_split(alike, -(-len(alike) * length // 256)):
                tokens = np.array([ids[index] for index in batch], np.int64)
                inputs = {"input_ids": tokens, "attention_mask": tokens * 0 + 1, "token_type_ids": tokens * 0}
                vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
        return vectors

    return timed(encode)


def fuse_and_quantize(work: Path) -> Path:
    """ONNX Runtime's recipe for BERT: fuse attention, GELU and the norms, then quantize."""
    import onnx
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    fused, quantized = work / "fused.onnx", work / "fused-int8.onnx"
    model = optimize_model(exported("onnx/model.onnx"), "bert", num_heads=12, hidden_size=384, opt_level=0)
    assert model.get_fused_operator_statistics()["Attention"] == 6
    model.save_model_to_file(str(fused))
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(fused, quantized, per_channel=True, reduce_range=True, extra_options=options)
    return quantized


def cosines(vectors: Vectors, expected: Vectors) -> Vectors:
    return (vectors * expected).sum(axis=1)


def run(data: Path, work: Path) -> None:
    passages = [row["text"][:900] for row in read_jsonl(data / "search" / "scifact-documents.jsonl")[:100]]
    gold = read_jsonl(data / "keyphrases" / "inspec.jsonl")
    phrases = [phrase for row in gold for phrase in row["keyphrases"]][:2000]
    with catchword(MODEL) as ours:
        runners = {
            "Catchword": ours,
            "ONNX Runtime, fused integer kernels": onnx_runtime(fuse_and_quantize(work)),
            "ONNX Runtime, the stock quantized graph": onnx_runtime(exported("onnx/model_quantized.onnx")),
            FLOATS: pytorch(f"sentence-transformers/{MODEL}"),
        }
        for kind, texts in {"passages": passages, "phrases": phrases}.items():
            tokens = sum(map(len, tokenize(texts)))
            rounds = [{name: embed(texts) for name, embed in runners.items()} for _ in range(2)]
            seconds = {name: min(results[name][1] for results in rounds) for name in runners}
            expected = rounds[0][FLOATS][0]
            rows = []
            for name, (vectors, _) in rounds[0].items():
                agreement = cosines(vectors, expected)
                speed = [tokens / seconds[name], seconds[name] / seconds["Catchword"]]
                rows.append([name, *speed, f"{agreement.mean():.4f}", f"{agreement.min():.4f}"])
            header = ["", "tokens a CPU second", "Catchword is faster by", "cosine with floats", "lowest"]
            table(f"{len(texts):,} {kind} of {tokens / len(texts):.0f} tokens", header, rows)
