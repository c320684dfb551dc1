"""Keyphrase extraction beside YAKE and KeyBERT, on one core. No time includes loading a model."""

import json
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from common import CATCHWORD, Run, measure, read_jsonl, table

METHODS = ("catchword", "lmrank", "phraserank")
KEYBERT = "KeyBERT + KeyphraseVectorizers"
# 22 pages.
PDF = "documents/library/distributed-systems/pastry-*.pdf"


def peers() -> dict[str, Callable[[str], object]]:
    import spacy
    import torch
    import yake
    from keybert import KeyBERT
    from keyphrase_vectorizers import KeyphraseCountVectorizer
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    keybert = KeyBERT(SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu"))
    # Given a name, the vectorizer would load spaCy again for each text.
    tagger = spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer"])
    stop_words = list(tagger.Defaults.stop_words)

    def with_keybert(text: str) -> object:
        vectorizer = KeyphraseCountVectorizer(spacy_pipeline=tagger, stop_words=stop_words)
        return keybert.extract_keywords(text, vectorizer=vectorizer, top_n=10)

    return {"YAKE": yake.KeywordExtractor(n=3, top=10).extract_keywords, KEYBERT: with_keybert}


def peer_seconds(extract: Callable[[str], object], texts: Sequence[str]) -> float:
    extract("A short text warms the model up.")
    start = time.process_time()
    for text in texts:
        extract(text)
    return time.process_time() - start


def extract(texts: Sequence[str], method: str, work: Path) -> Run:
    path = work / "texts.jsonl"
    path.write_text("".join(json.dumps({"id": str(i), "text": text}) + "\n" for i, text in enumerate(texts)))
    run = measure([CATCHWORD, "extract", "--jsonl", path, "--method", method, "--threads", "1", "--device", "cpu"])
    assert all(row["keyphrases"] for row in run.rows()) and len(run.rows()) == len(texts)
    return run


def count_words(texts: Sequence[str]) -> int:
    return sum(len(text.split()) for text in texts)


def compare(data: Path, work: Path) -> None:
    def sample(name: str, count: int) -> list[str]:
        return [row["text"] for row in read_jsonl(data / "keyphrases" / f"{name}.jsonl")[:count]]

    extractors = peers()
    start_up = min(extract(["Start-up time."], "catchword", work).cpu_seconds for _ in range(3))
    papers = sample("nus", 40)
    for title, texts in [("abstracts", sample("inspec", 80)), ("full papers", papers[:4] + sample("semeval2010", 4))]:
        seconds = {name: peer_seconds(peer, texts) for name, peer in extractors.items()}
        for method in METHODS:
            # The fast method gets more work, so that start-up does not blur its time.
            rounds = 5 if method == "catchword" else 1
            seconds[method] = (extract(texts * rounds, method, work).cpu_seconds - start_up) / rounds
        table(
            f"Keyphrases of {len(texts)} {title}",
            ["method", "words a CPU second", "times YAKE", "times KeyBERT"],
            [[name, count_words(texts) / own, seconds["YAKE"] / own, seconds[KEYBERT] / own] for name, own in seconds.items()],
        )

    rows = []
    for method in METHODS:
        # The default method samples a long text, so it also gets a book.
        rounds, sizes = (10, (1, 10, 100)) if method == "catchword" else (1, (1, 10))
        texts = ["\n\n".join((papers * 3)[:size]) for size in sizes]
        runs = [extract([text] * rounds, method, work) for text in texts]
        times = [(own.cpu_seconds - start_up) / rounds for own in runs]
        for text, own, time_taken in zip(texts, runs, times):
            rows.append([method, count_words([text]), 1000 * time_taken, time_taken / times[0], own.peak_megabytes])
    table("Longer texts", ["method", "words", "CPU ms", "times the first", "peak MB"], rows)


def time_pdf(data: Path) -> None:
    pdf = next(data.glob(PDF))
    one, many = (min(measure([CATCHWORD, "extract", "--threads", "1", *[pdf] * n]).seconds for _ in range(3)) for n in (1, 6))
    table("Reading a 22-page PDF and finding its keyphrases", ["whole process, ms", "model loaded, ms"], [[1000 * one, 200 * (many - one)]])


def time_page(data: Path, work: Path) -> None:
    """The first 500 words of a paper, as a new process each time."""
    page = work / "page.txt"
    page.write_text(" ".join(read_jsonl(data / "keyphrases" / "nus.jsonl")[0]["text"].split()[:500]))
    rows = []
    for method in ("catchword", "lmrank", "phraserank"):
        runs = sorted((measure([CATCHWORD, "extract", "--method", method, page]) for _ in range(9)), key=lambda run: run.seconds)
        rows.append([method, 1000 * runs[4].seconds, runs[4].peak_megabytes])
    table("One page, whole process", ["method", "median ms", "peak MB"], rows)


def run(data: Path, work: Path) -> None:
    time_page(data, work)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        compare(data, work)
        time_pdf(data)
    finally:
        os.sched_setaffinity(0, cores)
