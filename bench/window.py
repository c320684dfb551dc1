"""The real window on 100,000 documents, under Xvfb and so with no graphics card."""

import random
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil

from common import CATCHWORD, ROOT, measure, percentile, table
from indexing import large_library

sys.path.append(str(ROOT / "tests" / "window"))
from desktop import Desktop, wait  # noqa: E402
from driver import Window  # noqa: E402

LAUNCHES = 5
# The model is let go between 30 and 60 seconds after its last use.
REST_SECONDS = 62
QUERIES = ["the people", "market prices", "stem cell therapy", "how do databases store data", "government election"]
BUSY_QUERIES = ["film awards", "graphics card drivers", "breast cancer risk"]
PAUSE = "return __TAURI_INTERNALS__.invoke('run_command', { command: { name: 'pause_indexing', arguments: {} } })"
PAPER = "documents/library/mathematics/tilings.pdf"

# Resolves to the time at which an element has been painted.
SHOWN = """
return new Promise(function look(done) {
  all(selector).length ? painted().then(() => done(Date.now())) : setTimeout(look, 5, done);
});
"""

# Notes the time from each key's event to the frame after the results of its query.
KEYSTROKES = """
let pressed;
addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
new MutationObserver(() => {
  const since = pressed;
  if (!since || all(".results")[0]?.dataset.query !== all("[role=search] input")[0].value) return;
  pressed = undefined;
  painted().then(() => delays.push(performance.now() - since));
}).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-query"] });
"""

# Zooms in and out by the wheel, a step a frame, and resolves to the length of each frame.
FRAMES = """
const [canvas] = all("canvas"), frames = [];
return new Promise((done) => requestAnimationFrame(function step() {
  const deltaY = frames.push(performance.now()) % 60 < 30 ? -35 : 34;
  canvas.dispatchEvent(new WheelEvent("wheel", { deltaY, clientX: 700, clientY: 400, bubbles: true }));
  frames.length < 180 ? requestAnimationFrame(step) : done(frames.slice(1).map((at, index) => at - frames[index]));
}));
"""


def shown(window: Window, selector: str) -> float:
    return window.run("const [selector] = arguments;" + SHOWN, selector) / 1000


def after_release(window: Window, selector: str) -> None:
    """Starts watching for an element, timed from the end of a drag or a click."""
    script = """
    const [selector] = arguments;
    let started;
    window.took = null;
    addEventListener("click", () => (started = performance.now()), true);
    new MutationObserver((_, watcher) => {
      if (all(".drop-target").length) started = null;
      else if (started === null) started = performance.now();
      if (!started || !all(selector).length) return;
      watcher.disconnect();
      painted().then(painted).then(() => (took = performance.now() - started));
    }).observe(document.body, { subtree: true, childList: true });
    """
    window.run(script, selector)


def took(window: Window) -> float:
    return wait(lambda: time.sleep(0.5) or window.run("return took"), "the result")


def keystrokes(window: Window, queries: list[str]) -> list[float]:
    window.run("delays = []")
    for query in queries:
        window.press("ctrl+f")
        for letter in query:
            before = window.run("return delays.length")
            window.type(letter)
            # A typist's pace, which also keeps the driver out of the measurement.
            wait(lambda: time.sleep(0.12) or window.run("return delays.length") > before, "the results")
    return window.run("return delays")


def proportional_mebibytes(window: Window) -> float:
    processes = psutil.Process(window.driver.pid).children(recursive=True)
    return sum(process.memory_full_info().pss for process in processes) / 2**20


def launch(desktop: Desktop, library: Path) -> tuple[Window, float]:
    window = Window(desktop, library)
    return window, 1000 * (shown(window, ".card .tag") - window.launched)


def timed(window: Window, selector: str, action: Callable[[], None]) -> float:
    window.click("h1 button")
    after_release(window, selector)
    action()
    return took(window)


def run(data: Path, work: Path) -> None:
    # A copy, since the app goes on to the passages of the long documents.
    library = shutil.copytree(large_library(data, work), work / "window-library")
    tags = [tag["name"] for tag in measure([CATCHWORD, "--library", library, "--json", "tags"]).rows()]
    queries = QUERIES + random.Random(1).sample([tag for tag in tags[:300] if tag.isascii()], 6)
    with closing(Desktop(work)) as desktop:
        launches = []
        for _ in range(LAUNCHES):
            window, milliseconds = launch(desktop, library)
            launches.append(milliseconds)
            window.close()

        window, _ = launch(desktop, library)
        window.run(KEYSTROKES)
        window.see("footer", "Studying long documents")
        busy = keystrokes(window, BUSY_QUERIES)
        window.run(PAUSE)
        idle = keystrokes(window, queries)
        drop = partial(window.drop, data / PAPER)
        drops = [timed(window, ".findings .keyphrases button", drop) for _ in range(3)]
        model_used = time.monotonic()

        opening = timed(window, ".map-label", partial(window.click, "header button", "Topics"))
        frames = window.run(FRAMES)
        window.click("h1 button")
        window.see(".card .tag")
        in_use = proportional_mebibytes(window)
        time.sleep(max(0, model_used + REST_SECONDS - time.monotonic()))
        at_rest = proportional_mebibytes(window)

    figures = [
        (f"Launch to painted tags, median of {LAUNCHES} (ms)", percentile(launches, 0.5), 1500),
        (f"Keystroke to painted results, median of {len(idle)} (ms)", percentile(idle, 0.5), None),
        ("The same, 95th percentile (ms)", percentile(idle, 0.95), 100),
        (f"The same while indexing, 95th percentile of {len(busy)} (ms)", percentile(busy, 0.95), None),
        ("Opening the map (ms)", opening, None),
        ("A frame of the map while zooming, median (ms)", percentile(frames, 0.5), None),
        ("The same, 95th percentile (ms)", percentile(frames, 0.95), 50),
        ("A dropped PDF of 21 pages to painted keyphrases, median (ms)", percentile(drops, 0.5), 300),
        ("PSS just after all this (MiB)", in_use, None),
        ("PSS at rest (MiB)", at_rest, 330),
    ]
    rows = [(name, float(value), target or "", value / target if target else "") for name, value, target in figures]
    table("The window on 100,000 documents", ["measure", "result", "target", "result / target"], rows)
