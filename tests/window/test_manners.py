"""The keyboard, accessibility, one instance, and the limits on what the page can do."""

import subprocess

from case import MARKUP, WindowTest
from desktop import wait
from driver import BINARIES, ROOT

AXE = (ROOT / "ui/node_modules/axe-core/axe.min.js").read_text()


class Manners(WindowTest):
    def test_the_keyboard_alone_finds_tags_and_opens_a_document(self):
        window = self.open_samples()
        window.press("slash")
        window.see("[role=search] input:focus")
        window.type("tag:heat")
        window.see("[role=option]", "heat pump")
        window.press("Escape")
        window.press("Escape")
        window.see(".card .tag")
        window.type("yoghurt")
        window.press("Return")
        window.see("[data-results]:focus")
        window.press("Down")
        window.see(".document h2", "Keeping a sourdough starter")
        window.press("ctrl+t")
        window.answer("by keyboard")
        window.see(".document .tag.own", "by keyboard")
        window.see("[data-results]:focus")
        window.press("Return")
        self.wait_until_opened(self.documents / "Kitchen/sourdough-starter.md")
        window.press("Escape")
        window.see_no(".document")
        window.press("question")
        window.see("dialog", "Keyboard shortcuts")

    def test_the_keyboard_alone_excludes_a_tag_and_its_focus_shows(self):
        window = self.open_samples()
        window.run("all('.tag-view input')[0].focus()")
        window.press("Tab", "Right")
        window.see(".card .tag-button:focus")
        self.assertEqual(window.run("return getComputedStyle(document.activeElement).outlineStyle"), "solid")
        [name] = window.texts(".tag-button:focus .clip")
        window.press("shift+F10")
        window.see("[role=menu]:focus")
        window.press("Down")
        window.see("[role=menuitem]:focus", "Exclude")
        window.press("Return")
        window.see(".chip.negated", name)

    def test_every_screen_is_accessible_in_light(self):
        self.check_every_screen("Adwaita", dark=False, size=(1280, 800))

    def test_every_screen_is_accessible_in_dark_at_the_least_size(self):
        self.check_every_screen("Adwaita:dark", dark=True, size=(900, 600))

    def check_every_screen(self, theme, dark, size):
        window = self.open_samples(GTK_THEME=theme)
        window.resize(*size)
        self.assertEqual(window.run("return matchMedia('(prefers-color-scheme: dark)').matches"), dark)
        window.run(AXE)
        for screen in screens(window, self.documents):
            window.settle()
            faults = window.run("""return axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations
                .filter(({ impact }) => impact === "serious" || impact === "critical")
                .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`))""")
            cut_off = window.run("""return all("header button, footer button, .toolbar button, .toolbar input")
                .filter((control) => control.getBoundingClientRect().right > innerWidth).map(text)""")
            with self.subTest(screen):
                self.assertEqual(faults + cut_off, [])

    def test_a_second_launch_hands_its_file_to_the_first(self):
        window = self.open_samples()
        second = self.desktop.start(
            BINARIES / "catchword-app", ROOT / "samples/Garden/compost.html", CATCHWORD_LIBRARY=str(self.library)
        )
        self.assertEqual(second.wait(120), 0)
        window.see(".findings .keyphrases", "compost")
        self.assertEqual(len(self.desktop.windows("Catchword")), 1)

    def test_the_size_and_place_are_remembered(self):
        window = self.launch()
        window.resize(1010, 690)
        self.desktop.xdotool("windowmove", "--sync", window.handle, 120, 80)
        geometry = lambda: self.desktop.xdotool("getwindowgeometry", window.handle).splitlines()[1:]
        before = geometry()
        window.press("ctrl+equal")
        wait(lambda: window.run("return innerWidth") < 1000, "larger text")
        window.press("ctrl+q")
        wait(lambda: not self.desktop.windows("Catchword"), "the app to quit")
        window.close()
        window = self.launch()
        wait(lambda: geometry() == before, f"the window at {before}")


class Safety(WindowTest):
    def test_markup_in_a_document_a_name_or_a_tag_shows_as_text(self):
        window = self.open_samples()
        window.search("zanzibar")
        window.see(".hit .snippet", MARKUP)
        window.click(".hit .title", "Zanzibar")
        window.see(".document .prose", MARKUP)
        window.see(".document .about", "<i>markup.txt")
        window.click("[data-action=add-tag]")
        window.answer("<u onclick=x>mine")
        window.see(".document .tag.own", "<u onclick=x>mine")
        window.see(".message", "<u onclick=x>mine")
        self.assertEqual(window.texts("img[src=x], main b, main i, u"), [])

    def test_the_page_has_no_way_to_files(self):
        window = self.open_samples()
        attempt = "return __TAURI_INTERNALS__.invoke(...arguments).then(() => 'allowed', (error) => error.message ?? error)"
        path = str(self.documents / "Kitchen/focaccia.txt")
        for command in ["plugin:dialog|open", "plugin:opener|open_path", "plugin:fs|read_file"]:
            self.assertIn("not allowed", window.run(attempt, command, {"path": path}))
        settings = {"name": "set_settings", "arguments": {"settings": {"model": str(self.documents)}}}
        self.assertIn("not a known model", window.run(attempt, "run_command", {"command": settings}))
        self.assertEqual(window.run("return fetch(arguments[0]).then(() => 'read', () => 'refused')", f"file://{path}"), "refused")
        inline = "document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' }))"
        self.assertIsNone(window.run(f"{inline}; return window.ran"))

    def test_the_command_links_no_gui_library(self):
        linked = subprocess.run(["ldd", BINARIES / "catchword"], capture_output=True, text=True, check=True).stdout
        self.assertNotRegex(linked, "gtk|webkit")


def dismiss(window):
    """Ends the message, which would otherwise lie over as many screens as the computer's speed allows."""
    window.run("all('.message button', 'Dismiss')[0]?.click()")


def screens(window, documents):
    """Goes to each screen in turn, and yields its name."""
    yield "tags"
    window.menu(".card .tag-button", "heat pump", "Orange")
    window.see(".card .tinted")
    yield "message"
    dismiss(window)
    window.click(".card .tag-button", "heat pump", button=3)
    window.see("[role=menu]:focus")
    window.press("Down")
    window.see("[role=menuitem]:focus")
    yield "menu"
    window.press("Escape")
    window.see_no("dialog")
    window.click(".toolbar button", "Suggest merges")
    window.see("dialog li")
    yield "merges"
    window.click("dialog button", "Close")
    window.search("flow temperature")
    window.click(".hit .title", "Living with a heat pump")
    window.see(".page img")
    yield "results and pages"
    window.click("[data-action=add-tag]")
    window.see("dialog form")
    yield "question"
    window.answer("mine")
    window.see(".document .tag.own")
    dismiss(window)
    window.click(".preview button", "Text")
    window.see(".prose mark")
    yield "text"
    window.click("header button", "Topics")
    window.see(".map-label")
    yield "map"
    window.click("header button", "Drop")
    window.see(".invitation")
    yield "invitation"
    window.drop(documents / "Garden/compost.html")
    window.see(".findings mark")
    yield "drop"
    window.click(".analysis button", "PhraseRank")
    window.click(".findings button", "Graph")
    window.see(".graph text")
    yield "graph"
    window.click(".analysis button", "Compare")
    window.see(".comparison .keyphrases")
    yield "comparison"
    for button in ["could not be read", "Keyboard shortcuts"]:
        window.click("footer button", button)
        window.see("dialog[open]")
        yield button
        window.click("dialog button", "Close")
    window.click("header button", "Settings")
    for tab in ["Indexing", "Export and import", "Folders"]:
        window.click("dialog .segmented button", tab)
        yield tab
    window.click("dialog button", "More for Documents")
    window.click("[role=menuitem]", "Stop following")
    window.click("dialog button.primary", "Stop following")
    window.click("dialog button", "Close")
    window.click("h1 button")
    window.see(".welcome")
    yield "welcome"
