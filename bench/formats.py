"""Reading: the expected phrases, each format's speed and memory at two sizes, and real documents beside Recoll."""

import os
import re
import shutil
import struct
import subprocess
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable
from email.message import EmailMessage
from html import escape
from pathlib import Path

import corpus
import recoll
from common import CATCHWORD, measure, read_jsonl, table

PARAGRAPHS, SLIDES, ROWS = 100, 30, 2_000
SAVED_AS = {"fodt": ["pdf", "doc", "docx", "rtf", "odt", "epub"], "fodp": ["ppt", "pptx", "odp"], "fods": ["xls", "xlsx", "ods"]}
ORDER = [*SAVED_AS["fodt"], *SAVED_AS["fodp"], *SAVED_AS["fods"], "csv", "html", "md", "txt", "rst", "tex", "eml", "png", "jpg", "tif"]
COMPARED = {"PDF": "pdf", "EPUB": "epub", "HTML": "html|htm", "text and Markdown": "txt|md", "office": "docx?|pptx|xlsx?|od."}


def normal(text: str) -> str:
    return " ".join(re.sub("[\xad\u200e\u200f\u202a-\u202e]", "", unicodedata.normalize("NFKC", text)).split())


def check_phrases(folder: Path) -> None:
    right: Counter[str] = Counter()
    expected = read_jsonl(folder / "expected.jsonl")
    for row in expected:
        read = subprocess.run([CATCHWORD, "text", folder / row["file"]], capture_output=True, text=True, check=False)
        text = normal(read.stdout)
        is_named = row["status"] != "encrypted" or "file is encrypted" in read.stderr
        if is_named and all(normal(phrase) in text for phrase in row["contains"]):
            right[row["status"]] += 1
        else:
            print(f"wrong: {row['file']} {read.stderr.strip()}")
    counts = Counter(row["status"] for row in expected)
    table("Ordinary files", ["kind", "files", "right"], [[kind, count, right[kind]] for kind, count in counts.items()])


def flat(kind: str, content: Iterable[str]) -> str:
    names = {"office": "office", "text": "text", "table": "table", "draw": "drawing", "svg": "svg-compatible"}
    spaces = " ".join(f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for prefix, name in names.items())
    return (
        f'<?xml version="1.0"?><office:document {spaces} office:mimetype="application/vnd.oasis.opendocument.{kind}">'
        f"<office:body><office:{kind}>{''.join(content)}</office:{kind}></office:body></office:document>"
    )


def sources(words: list[str], times: int) -> dict[str, str]:
    """A document in each format that is text. Paragraphs have 100 words, slides 50, and rows 5 and a number."""

    def pieces(count: int, length: int) -> list[str]:
        return [" ".join(words[n * length : (n + 1) * length]) for n in range(count * times)]

    def prose(heading: str, paragraph: str) -> str:
        texts = enumerate(pieces(PARAGRAPHS, 100))
        return "".join(heading.format(f"Part {n}") * (n % 10 == 0) + paragraph.format(text) for n, text in texts)

    rows = [[*row.replace(",", "").split(" "), str(n)] for n, row in enumerate(pieces(ROWS, 5))]
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>"
    sheet = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    slide = '<draw:page><draw:frame svg:width="24cm" svg:height="9cm"><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>'
    mail = EmailMessage()
    mail["Subject"] = "Cuttings"
    mail.set_content(prose("{}\n\n", "{}\n\n"))
    return {
        "fodt": flat("text", prose('<text:h text:outline-level="1">{}</text:h>', "<text:p>{}</text:p><text:p/>")),
        "fodp": flat("presentation", map(slide.format, pieces(SLIDES, 50))),
        "fods": flat("spreadsheet", f"<table:table>{sheet}</table:table>"),
        "csv": "\n".join(map(",".join, rows)),
        "html": "<!DOCTYPE html>" + prose("<h2>{}</h2>", "<p>{}</p>\n"),
        "md": prose("## {}\n\n", "{}\n\n"),
        "txt": prose("{}\n\n", "{}\n\n"),
        "rst": prose("{}\n==========\n\n", "{}\n\n"),
        "tex": prose("\\section{{{}}}\n", "{}\n\n"),
        "eml": mail.as_string(),
    }


def write_tiff(pdf: Path, pages: int, path: Path) -> None:
    file = bytearray(b"II*\0\x08\0\0\0")
    for page in range(1, pages + 1):
        drawn = subprocess.check_output(["pdftoppm", "-gray", "-r", "200", "-f", str(page), "-l", str(page), pdf])
        _, size, _, pixels = drawn.split(b"\n", 3)
        width, height = map(int, size.split())
        start = len(file) + 2 + 12 * 7 + 4
        tags = {256: width, 257: height, 258: 8, 262: 1, 273: start, 278: height, 279: len(pixels)}
        file += struct.pack("<H", len(tags)) + b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
        file += struct.pack("<I", (start + len(pixels)) * (page < pages)) + pixels
    path.write_bytes(file)


def write_files(data: Path, work: Path) -> None:
    """Writes `1.EXTENSION` and `10.EXTENSION`. Ten times a PNG or JPEG is ten times its pixels."""
    news = " ".join(sentence for document in corpus.subjects(data)["business"] for sentence in document)
    words = [escape(word) for word in news.split() if re.fullmatch(r"\w+[.,]?", word)]
    for times in (1, 10):
        for extension, source in sources(words, times).items():
            (work / f"{times}.{extension}").write_text(source, encoding="utf-8")
    office = ["soffice", "--headless", f"-env:UserInstallation={(work / 'profile').as_uri()}", "--convert-to"]
    for source, extensions in SAVED_AS.items():
        for extension in extensions:
            subprocess.run([*office, extension, f"1.{source}", f"10.{source}"], cwd=work, capture_output=True, check=True)
    for times, dots in ((1, "200"), (10, "632")):
        write_tiff(work / "1.pdf", times, work / f"{times}.tif")
        for kind in ("-png", "-jpeg"):
            subprocess.run(["pdftoppm", kind, "-gray", "-singlefile", "-r", dots, "1.pdf", str(times)], cwd=work, check=True)


def cost(*command: str | Path) -> tuple[float, float]:
    """The least CPU milliseconds of a few runs, and the peak megabytes of the largest process."""
    runs, start = [], time.perf_counter()
    while len(runs) < 5 and time.perf_counter() - start < 1:
        # GNU time starts it afresh: a child of Python would inherit Python's peak.
        process = subprocess.Popen(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        report = process.stderr.read() if process.stderr else b""
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise subprocess.SubprocessError(report.decode(errors="replace"))
        runs.append(((usage.ru_utime + usage.ru_stime) * 1000, int(report.split()[-1]) * 1024 / 1e6))
    return min(runs)


def measure_sizes(work: Path) -> None:
    def figures(path: Path) -> list[float]:
        return [path.stat().st_size / 1e3, *cost(CATCHWORD, "text", path)]

    rows = [[extension, *figures(work / f"1.{extension}"), *figures(work / f"10.{extension}")] for extension in ORDER]
    table("`catchword text`", ["format", "kB", "CPU ms", "peak MB", "ten times: kB", "CPU ms", "peak MB"], rows)

    pages = int(subprocess.check_output(["pdfinfo", work / "10.pdf"], text=True).split("Pages:")[1].split()[0])
    copies = -(-5_000 // pages)
    subprocess.run(["pdfunite", *[work / "10.pdf"] * copies, work / "long.pdf"], check=True)
    text = (work / "10.txt").read_bytes()
    (work / "long.txt").write_bytes(text * -(-100_000_000 // len(text)))
    rows = [[f"PDF of {pages * copies:,} pages", *figures(work / "long.pdf")], ["text", *figures(work / "long.txt")]]
    table("Very large files", ["file", "kB", "CPU ms", "peak MB"], rows)


def compare(documents: Path, work: Path) -> None:
    rows = []
    for number, (name, extensions) in enumerate(COMPARED.items()):
        folder = work / f"real-{number}"
        (folder / "files").mkdir(parents=True)
        files = [path for path in documents.rglob("*.*") if re.fullmatch(extensions, path.suffix[1:])]
        for path in files:
            shutil.copy2(path, folder / "files")
        own = measure([CATCHWORD, "--library", folder / "library", "add", folder / "files", "--until", "text"])
        peer = recoll.index(folder / "files", folder / "recoll")
        rows.append([name, len(files), own.seconds, peer.seconds, peer.seconds / own.seconds, peer.cpu_seconds / own.cpu_seconds])
    table("Real documents, read and indexed", ["format", "files", "seconds", "recollindex", "times as fast", "in CPU time"], rows)


def run(data: Path, work: Path) -> None:
    check_phrases(data / "documents" / "formats")
    write_files(data, work)
    measure_sizes(work)
    compare(data / "documents" / "library", work)
