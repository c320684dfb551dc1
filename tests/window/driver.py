"""Drives the release app's window: WebKit's WebDriver looks, and the desktop's pointer and keyboard act."""

import http.client
import json
import os
import socket
import time
from pathlib import Path
from typing import Any

from desktop import Desktop, stop, wait

ROOT = Path(__file__).resolve().parents[2]
BINARIES = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"

# `all` gives the elements that match a selector and whose text or label holds some words.
HELPERS = """
const text = (element) => element.textContent.replace(/\\s+/g, " ").trim();
const all = (selector, words = "") => [...document.querySelectorAll(selector)].filter(
  (element) => `${text(element)} ${element.getAttribute("aria-label") ?? ""}`.includes(words));
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
"""

MIDDLE = """
const [element] = all(...arguments);
if (!element || element.disabled) return null;
element.scrollIntoView({ block: "nearest" });
const { x, y, width, height } = element.getBoundingClientRect();
const middle = [Math.round(x + width / 2), Math.round(y + height / 2)];
return element.contains(document.elementFromPoint(...middle)) ? middle : null;
"""

# The page may move between aiming and clicking. Such a click is swallowed, and reported as a miss.
AIM = """
const listening = new AbortController();
window.outcome = null;
let [hit, acted] = [true, false];
for (const type of ["mousedown", "mouseup", "click", "contextmenu"]) {
  addEventListener(type, (event) => {
    hit &&= acted || all(...arguments).some((element) => element.contains(event.target));
    acted ||= hit && (type === "click" || type === "contextmenu");
    if (!hit) (event.stopImmediatePropagation(), event.preventDefault());
    if (type === "mouseup") setTimeout(() => (listening.abort(), (outcome = acted ? "hit" : "miss")));
  }, { capture: true, signal: listening.signal });
}
"""


class Window:
    def __init__(self, desktop: Desktop, library: Path, app: Path = BINARIES / "catchword-app", **variables: str):
        self.desktop = desktop
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        variables |= {"TAURI_WEBVIEW_AUTOMATION": "true", "CATCHWORD_LIBRARY": str(library)}
        self.driver = desktop.start("WebKitWebDriver", f"--port={self.port}", **variables)
        wait(self.listening, "WebKitWebDriver")
        self.launched = time.time()
        self.session = "/session"
        capabilities = {"alwaysMatch": {"webkitgtk:browserOptions": {"binary": str(app), "args": []}}}
        self.session += "/" + self.request("POST", "", {"capabilities": capabilities})["sessionId"]
        self.request("POST", "/timeouts", {"script": 120_000})
        self.see(".app")
        self.focus()

    def close(self) -> None:
        stop(self.driver)
        wait(lambda: not self.desktop.windows("Catchword"), "the window to close")

    def listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def request(self, method: str, path: str, body: object = None) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=150)
        connection.request(method, self.session + path, None if body is None else json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        if response.status != 200:
            raise AssertionError(f"WebDriver: {value}")
        return value

    def run(self, script: str, *arguments: object) -> Any:
        """Runs a function body in the page, and waits for the promise that it may return."""
        return self.request("POST", "/execute/sync", {"script": HELPERS + script, "args": arguments})

    def texts(self, selector: str, words: str = "") -> list[str]:
        return self.run("return all(...arguments).map(text)", selector, words)

    def see(self, selector: str, words: str = "") -> list[str]:
        return wait(lambda: self.texts(selector, words), f"{selector} {words}")

    def see_no(self, selector: str, words: str = "") -> None:
        wait(lambda: not self.texts(selector, words), f"{selector} {words} to go")

    def settle(self) -> None:
        """Waits until the page has painted the answers that it has asked for."""
        wait(lambda: self.run("return painted().then(() => !all('[aria-busy=true]').length)"), "the answers")

    def focus(self) -> None:
        """With no window manager, nothing else hands the keyboard to the window."""
        self.handle = self.desktop.window("Catchword")
        self.desktop.xdotool("windowfocus", "--sync", self.handle)
        wait(lambda: self.run("return document.hasFocus()"), "the focus")

    def move(self, x: float, y: float) -> None:
        self.desktop.xdotool("mousemove", "--window", self.handle, round(x), round(y))

    def hover(self, x: float, y: float, selector: str, words: str = "") -> list[str]:
        """Stirs the pointer at a place until something shows."""
        return wait(lambda: self.move(x + 1, y) or self.move(x, y) or self.texts(selector, words), f"{selector} {words}")

    def click(self, selector: str, words: str = "", holding: str = "", button: int = 1) -> None:
        held = (["keydown", holding], ["keyup", holding]) if holding else ([], [])

        def attempt() -> bool:
            self.move(*wait(lambda: self.run(MIDDLE, selector, words), f"{selector} {words} to be in reach"))
            self.run(AIM, selector, words)
            self.desktop.xdotool(*held[0], "click", button, *held[1])
            return wait(lambda: self.run("return outcome"), "the click to arrive") == "hit"

        wait(attempt, f"a click on {selector} {words}")

    def menu(self, selector: str, words: str, entry: str) -> None:
        self.click(selector, words, button=3)
        self.click("[role=menuitem]", entry)

    def select(self, label: str, value: str) -> None:
        """Sets a drop-down list, whose native menu is out of WebDriver's sight."""
        self.see("select", label)
        script = """const [list] = all("select", arguments[0]);
                    list.value = arguments[1];
                    list.dispatchEvent(new Event("change", { bubbles: true }));"""
        self.run(script, label, value)

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.move(*start)
        self.desktop.xdotool("mousedown", 1)
        self.move(*end)
        self.desktop.xdotool("mouseup", 1)

    def press(self, *keys: str) -> None:
        self.desktop.xdotool("key", *keys)

    def type(self, text: str) -> None:
        self.desktop.xdotool("type", "--", text)

    def answer(self, text: str) -> None:
        """Fills in the page's open question."""
        self.see("dialog form input:focus")
        self.type(text)
        self.press("Return")
        self.see_no("dialog form")

    def search(self, query: str) -> None:
        """Replaces the typed part of the query, and waits for its results."""
        self.press("ctrl+f")
        self.see("[role=search] input:focus")
        self.type(query)
        wait(lambda: self.run("return all('.results')[0]?.dataset.query?.endsWith(arguments[0])", query), query)
        self.settle()

    def drop(self, *paths: Path) -> None:
        self.desktop.drop(*paths, hovering=lambda: self.texts(".drop-target"))
        self.see_no(".drop-target")
        self.focus()

    def confirm(self, title: str) -> None:
        self.desktop.confirm(title)
        self.focus()

    def resize(self, width: int, height: int) -> None:
        self.desktop.xdotool("windowsize", self.handle, width, height, "windowmove", self.handle, 0, 0)
        wait(lambda: self.run("return [innerWidth, innerHeight]") == [width, height], "the new size")
