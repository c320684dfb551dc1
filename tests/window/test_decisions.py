"""Waiting decisions, likely versions, merges, rebuilds, corrections and rules, as the window shows them."""

import os
import shutil

from case import WindowTest, indexed
from desktop import wait


class Decisions(WindowTest):
    def setUp(self):
        super().setUp()
        self.documents = shutil.copytree(indexed() / "Documents/Kitchen", self.home / "Kitchen")
        self.original = self.documents / "focaccia.txt"
        self.catchword("add", self.documents)
        self.catchword("tag", "add", "keepsake", self.original)

    def list_tagged_names(self):
        [response] = self.catchword("search", "--exact", "tag:keepsake")
        return sorted(os.path.basename(hit["path"]) for hit in response["results"])

    def test_waiting_decisions_are_attached_to_a_chosen_document(self):
        self.original.unlink()
        window = self.launch()
        window.click("button", "Waiting")
        window.see("dialog li", "keepsake")
        window.click("dialog button", "Attach to…")
        window.click("dialog input")
        window.type("name:rye")
        wait(lambda: len(window.texts("dialog li")) == 1, "one candidate")
        window.click("dialog li button")
        window.see("dialog", "No decision is waiting")
        self.assertEqual(self.list_tagged_names(), ["rye-bread.html"])

    def test_an_edited_copy_is_offered_the_tags_of_its_original(self):
        (self.documents / "second.txt").write_text(self.original.read_text() + "\nServe it warm.\n")
        window = self.launch()
        window.see("button", "Waiting")
        window.search("name:second")
        window.click(".hit")
        window.see(".document .version", "keepsake")
        window.click(".document button", "Take these")
        window.see_no(".document .version")
        self.assertEqual(self.list_tagged_names(), ["focaccia.txt", "second.txt"])

    def test_a_merge_is_listed_and_undone(self):
        self.catchword("tag", "rename", "keepsake", "heirloom")
        window = self.launch()
        window.click("button", "Merged")
        window.click("dialog button", "Separate")
        window.see("dialog", "No tag is merged")
        self.assertEqual(self.own_tags(), {"keepsake": 1})

    def test_the_window_follows_a_rebuild_by_another_process(self):
        window = self.launch()
        window.see("footer", "Up to date")
        (self.library / "library.damaged").touch()
        self.catchword("tag", "add", "afterwards", self.original)
        window.see(".card .tag.own", "afterwards")
        window.see(".card .tag.own", "keepsake")

    def test_a_field_is_corrected_by_a_click_and_a_note_is_written(self):
        window = self.launch()
        window.see("footer", "Up to date")
        window.search("name:focaccia")
        window.click(".hit")
        window.click(".document [data-field=date]")
        window.answer("1999")
        window.see(".hit", "1999")
        window.click(".document button", "Edit")
        window.click("[role=menuitem]", "Note")
        window.type("From Ida")
        window.click("dialog button.primary", "Save")
        window.see(".document .note", "From Ida")
        [row] = self.catchword("list", self.original)
        self.assertEqual((row["date"], row["note"]), ("1999", "From Ida"))

    def test_a_rule_is_made_from_a_search_and_removed(self):
        window = self.launch()
        window.see("footer", "Up to date")
        window.search("name:rye")
        window.click("button", "Make a rule")
        window.answer("loaves")
        window.see(".hit .tag", "loaves")
        window.click("h1 button")
        window.click("button", "Rules")
        window.click("dialog button", "Remove")
        window.see("dialog", "There is no rule")
