"""The first start, the status bar and the settings."""

import os
import shutil

from case import ROOT, WindowTest
from desktop import wait


class FirstStart(WindowTest):
    def test_a_folder_chosen_in_the_dialog_becomes_tags(self):
        # With no folder inside it, the dialog has only one to offer.
        folder = self.desktop.documents
        for sample in (ROOT / "samples").rglob("*.*"):
            shutil.copy2(sample, folder)
        window = self.launch()
        window.see("h1", "Welcome to Catchword")
        window.click("button", "Choose a folder")
        window.confirm("Choose a folder")
        window.see(".card .tag", "heat pump")
        window.see("footer", "30 documents · Up to date")

        window.search("quokka")
        window.see(".empty", "No documents match")
        (folder / "new.txt").write_text("A quokka ate the tomato plants.")
        window.click(".hit mark", "quokka")
        window.see(".document .prose", "tomato plants")
        (folder / "new.txt").write_text("A quokka ate the tomato plants. Then it slept in the compost heap.")
        window.see(".document .prose", "compost heap")

        folder.rename(self.home / "unplugged")
        window.see(".hit", "Offline")
        window.click("footer button", "1 folder offline")
        window.see("dialog .folder", "still searchable")

    def test_a_dropped_folder_is_followed_only_when_asked(self):
        window = self.launch()
        window.see("h1", "Welcome to Catchword")
        window.drop(ROOT / "samples" / "Kitchen")
        window.see("dialog", "Follow “Kitchen”?")
        self.assertEqual(self.catchword("status")[0]["documents"], 0)
        window.click("dialog button.primary")
        window.see("footer", "5 documents · Up to date")
        window.see(".card .tag", "sourdough")

    def test_a_library_that_cannot_be_opened_says_why_and_can_be_tried_again(self):
        self.library.write_text("in the way")
        window = self.launch()
        window.see("[role=alert]", str(self.library))
        self.library.unlink()
        window.click("button", "Try again")
        window.see("h1", "Welcome to Catchword")


class Status(WindowTest):
    def test_indexing_shows_its_progress_and_can_be_paused(self):
        many = self.home / "Many"
        many.mkdir()
        text = (ROOT / "samples/Kitchen/focaccia.txt").read_text()
        for number in range(2000):
            (many / f"{number}.txt").write_text(f"Batch {number}\n\n{text * 5}")
            # Files that were just written would be waited for.
            os.utime(many / f"{number}.txt", (1e9, 1e9))
        window = self.launch()
        window.see(".welcome")
        # On one thread, no computer finishes the tagging before the test can pause it.
        window.press("ctrl+comma")
        window.click("dialog button", "Indexing")
        window.select("Threads", "1")
        window.click("dialog button", "Close")
        window.drop(many)
        window.click("dialog button.primary", "Follow")
        window.see(".arrivals h2", "2,000 documents so far")
        window.see(".arrivals .links button")
        window.see("footer", "Tagging")
        window.see("footer", "left")
        window.click("footer button", "Pause")
        window.see("footer", "Paused, with")
        window.search("focaccia")
        window.see(".results h2", "2,000 documents")
        window.press("Return")
        window.see("[data-results]:focus")
        window.press("End")
        window.see(".hit[aria-posinset='2000'][aria-selected=true]")
        self.assertLess(len(window.texts(".hit")), 20)
        window.click("footer button", "Resume")
        window.see_no("footer", "Paused")

    def test_a_problem_file_is_listed_with_its_cause(self):
        window = self.open_samples()
        [listed] = self.catchword("list", self.documents / "cut-off.pdf")
        window.click("footer button", "1 file could not be read")
        [line] = window.see("dialog li", "cut-off.pdf")
        self.assertIn(listed["reason"].lower(), line.lower())
        window.click("dialog button", "Retry cut-off.pdf")
        window.see(".message", "Reading again")


class Settings(WindowTest):
    def test_exclusions_apply_and_a_folder_can_be_removed(self):
        window = self.open_samples()
        window.press("ctrl+comma")
        window.click("dialog button", "Exclusions")
        window.click("dialog textarea")
        window.type("Research/")
        window.click("dialog button", "Save")
        window.see("dialog .folder", "22 documents")
        window.click("dialog button", "More for Documents")
        window.click("[role=menuitem]", "Stop following")
        window.click("dialog button.primary", "Stop following")
        window.see("h1", "Welcome to Catchword")

    def test_the_method_is_stored(self):
        window = self.open_samples()
        window.press("ctrl+comma")
        window.click("dialog button", "Indexing")
        window.see("dialog", "In use: ")
        window.select("Keyphrase method", "phraserank")
        wait(lambda: self.catchword("status")[0]["method"] == "phraserank", "the new method")

    def test_decisions_are_exported_and_imported(self):
        window = self.open_samples()
        self.catchword("tag", "add", "keepsake", self.documents / "Kitchen/focaccia.txt")
        saved = self.desktop.documents / "catchword-decisions.json"
        window.press("ctrl+comma")
        window.click("dialog button", "Export and import")
        window.click("dialog button", "Export…")
        window.confirm("Export decisions")
        window.see(".message", "Saved catchword-decisions.json")
        self.assertIn("keepsake", saved.read_text())
        window.close()

        shutil.rmtree(self.library)
        window = self.open_samples()
        window.press("ctrl+comma")
        window.click("dialog button", "Export and import")
        window.click("dialog button", "Import…")
        window.confirm("Import decisions")
        window.see(".card .tag.own", "keepsake")
