"""Dropped files and pasted text."""

import json
import shutil

from case import ROOT, WindowTest
from desktop import wait


class Drop(WindowTest):
    def test_a_dropped_file_is_analysed_and_stays_out_of_the_library(self):
        window = self.open_samples()
        window.drop(shutil.copy(ROOT / "samples/House/heat-pump-guide.pdf", self.home / "a [new] #guide.pdf"))
        window.see(".findings .keyphrases button", "heat pump")
        window.see(".findings mark", "heat pump")
        window.see(".findings .themes button")
        window.see(".findings .tag", "heat pump")
        window.see(".findings .links button", "Energy bills")

        window.run("all('[type=range]', 'Number')[0].focus()")
        window.press("Home")
        wait(lambda: len(window.texts(".keyphrases button")) == 3, "three keyphrases")
        shown = window.texts(".keyphrases button")
        window.click("button", "Copy or save")
        window.click("[role=menuitem]", "Save as JSON")
        window.confirm("Save the keyphrases")
        window.see(".message", "Saved keyphrases.json")
        saved = json.loads((self.desktop.documents / "keyphrases.json").read_text())
        self.assertEqual([phrase["text"] for phrase in saved], shown)

        window.click(".analysis button", "PhraseRank")
        window.click(".findings button", "Graph")
        window.see(".graph text", "heat pump")
        window.click(".analysis button", "Compare")
        for method in ["Catchword", "LMRank", "PhraseRank"]:
            window.see(f".comparison [aria-label={method}] .keyphrases button")
        self.assertEqual(self.catchword("status")[0]["documents"], 32)

    def test_text_is_typed_copied_and_pasted_with_no_library(self):
        window = self.launch()
        window.click("button", "Try it on a single file first")
        window.click("textarea")
        window.type("Tidal turbines turn in the tidal stream. Tidal turbines need little upkeep.")
        window.click("button", "Find keyphrases")
        window.see(".findings mark", "idal turbines")
        window.click("button", "Copy or save")
        window.click("[role=menuitem]", "Copy as CSV")
        window.see(".message", "Copied")
        window.press("ctrl+v")
        window.see(".findings .prose", "score")

    def test_a_file_that_cannot_be_read_says_why(self):
        window = self.open_samples()
        [listed] = self.catchword("list", self.documents / "cut-off.pdf")
        window.drop(self.documents / "cut-off.pdf")
        self.assertIn(listed["reason"].lower(), window.see("[role=alert]")[0].lower())
