"""What every window test starts from: a desktop, and a window on its own copy of an indexed library."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from desktop import Desktop, wait
from driver import BINARIES, ROOT, Window

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'


def catchword(library: Path, *arguments: str | Path) -> list[dict]:
    command = [BINARIES / "catchword", "--library", library, "--json", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@functools.cache
def indexed() -> Path:
    """A folder with `Documents` (the samples, a damaged file and one full of markup) and their `library`."""
    folder = Path(tempfile.mkdtemp(prefix="catchword-window-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    documents = shutil.copytree(ROOT / "samples", folder / "Documents")
    (documents / "cut-off.pdf").write_bytes(b"%PDF-1.7\n1 0 obj\n")
    (documents / "<i>markup.txt").write_text(f"Zanzibar {MARKUP}\n\nA note on Zanzibar that quotes {MARKUP} in full.\n")
    catchword(folder / "library", "add", documents, "--until", "passages")
    return folder


class WindowTest(unittest.TestCase):
    def setUp(self):
        self.home = Path(tempfile.mkdtemp(prefix="catchword-window-"))
        self.addCleanup(shutil.rmtree, self.home, ignore_errors=True)
        self.desktop = Desktop(self.home)
        self.addCleanup(self.desktop.close)
        self.library = self.home / "library"
        self.documents = indexed() / "Documents"
        # Stands in for the user's other programs, and notes what it is asked to open.
        opener = self.home / "xdg-open"
        opener.write_text(f'#!/bin/sh\necho "$1" >> "{self.home}/opened"\n')
        opener.chmod(0o755)
        (self.home / "opened").touch()
        self.desktop.environment["PATH"] = f"{self.home}:{os.environ['PATH']}"

    def launch(self, **variables):
        return Window(self.desktop, self.library, **variables)

    def open_samples(self, **variables):
        shutil.copytree(indexed() / "library", self.library, dirs_exist_ok=True)
        window = self.launch(**variables)
        window.see(".card .tag")
        window.see("footer", "Up to date")
        return window

    def catchword(self, *arguments):
        return catchword(self.library, *arguments)

    def own_tags(self):
        return {tag["name"]: tag["documents"] for tag in self.catchword("tags") if tag["source"] == "user"}

    def wait_until_opened(self, path):
        wait(lambda: str(path) in (self.home / "opened").read_text().splitlines(), f"{path} to be opened")
