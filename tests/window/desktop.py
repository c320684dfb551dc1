"""A private desktop (Xvfb and a session bus) with a real pointer and keyboard."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

# A bus that starts no services, so that no portal or file manager of this computer takes part.
BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""

# Outside the app's window, where the drag source appears.
CORNER = (1550, 50)


def wait(condition: Callable[[], T], what: str, seconds: float = 120) -> T:
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out waiting for {what}")
        time.sleep(0.05)
    return value


def stop(process: subprocess.Popen[str]) -> None:
    """Ends a process from `Desktop.start`, with all that it started."""
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
    process.wait()
    if process.stdout:
        process.stdout.close()


def line_from(process: subprocess.Popen[str]) -> str:
    assert process.stdout
    return process.stdout.readline().strip()


class Desktop:
    def __init__(self, home: Path) -> None:
        self.log = (home / "desktop.log").open("w")
        self.environment = os.environ | {
            "XDG_CONFIG_HOME": str(home / "config"),
            "XDG_DATA_HOME": str(home / "data"),
            "GDK_BACKEND": "x11",
            "GTK_THEME": "Adwaita",
            "GSETTINGS_BACKEND": "memory",
            "NO_AT_BRIDGE": "1",
        }
        # File dialogs start here.
        self.documents = home / "Documents"
        self.documents.mkdir(exist_ok=True)
        (home / "config").mkdir(exist_ok=True)
        (home / "config/user-dirs.dirs").write_text(f'XDG_DOCUMENTS_DIR="{self.documents}"\n')
        self.processes: list[subprocess.Popen[str]] = []
        # Without -r, a key would repeat whenever a busy computer delays its release.
        options = ["-noreset", "-r", "-nolisten", "tcp", "-screen", "0", "1600x1000x24", "-dpi", "96"]
        self.environment["DISPLAY"] = ":" + line_from(self.start("Xvfb", "-displayfd", "1", *options))
        (home / "bus.conf").write_text(BUS)
        bus = self.start("dbus-daemon", f"--config-file={home / 'bus.conf'}", "--nofork", "--print-address")
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = line_from(bus)

    def close(self) -> None:
        for process in reversed(self.processes):
            stop(process)
        self.log.close()

    def start(self, *command: str | Path, **variables: str) -> subprocess.Popen[str]:
        environment = self.environment | variables
        process = subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=self.log, text=True, start_new_session=True
        )
        self.processes.append(process)
        return process

    def xdotool(self, *arguments: object) -> str:
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def windows(self, title: str) -> list[str]:
        return self.xdotool("search", "--onlyvisible", "--name", f"^{title}$").split()

    def window(self, title: str) -> str:
        return wait(lambda: self.windows(title), f"the window {title}")[0]

    def drop(self, *paths: Path, hovering: Callable[[], object]) -> None:
        """Drags files from another program's window, and lets go once `hovering` holds."""

        def wiggle() -> object:
            self.xdotool("mousemove_relative", 0, 2, "mousemove_relative", "--", 0, -1)
            return hovering()

        def attempt() -> bool:
            source = self.start(sys.executable, Path(__file__).with_name("drag.py"), *paths)
            line_from(source)
            self.xdotool("mousemove", *CORNER, "mousedown", 1, "mousemove_relative", "--", -20, 20)
            line_from(source)
            self.xdotool("mousemove", 700, 300)
            wait(wiggle, "the drag to arrive")
            wiggle()
            self.xdotool("mouseup", 1)
            # The drop is refused if the window had not yet accepted the drag.
            dropped = line_from(source) == "ended"
            stop(source)
            return dropped

        wait(attempt, "the drop")

    def confirm(self, title: str) -> None:
        """Accepts what a native file dialog offers. Typing a path would race with GTK's completion."""

        def closed() -> bool:
            # The dialog ignores Return until it has read the folder.
            for dialog in (dialogs := self.windows(title)):
                self.xdotool("windowfocus", dialog, "key", "Return")
            return not dialogs

        self.window(title)
        # Over the corner, a spare Return reaches no window.
        self.xdotool("mousemove", *CORNER)
        wait(closed, f"the dialog {title} to close")
