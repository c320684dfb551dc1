"""A small GTK window that offers files to drag, as a file manager does: `drag.py FILE...`.

It prints a line when it is ready, when the drag begins, and when it fails or ends.
"""

import ctypes
import sys
from pathlib import Path

Pointer = ctypes.c_void_p
LEFT_BUTTON, COPY, POPUP = 1 << 8, 1 << 1, 1


@ctypes.CFUNCTYPE(None, Pointer, Pointer, Pointer)
def offer(_widget: int, _context: int, selection: int) -> None:
    uris = [Path(path).resolve().as_uri().encode() for path in sys.argv[1:]]
    gtk.gtk_selection_data_set_uris(Pointer(selection), (ctypes.c_char_p * (len(uris) + 1))(*uris, None))


def reporter(word: str) -> object:
    return ctypes.CFUNCTYPE(ctypes.c_int)(lambda: print(word, flush=True) or 0)


gtk = ctypes.CDLL("libgtk-3.so.0")
gtk.gtk_init(None, None)
gtk.gtk_window_new.restype = Pointer
window = Pointer(gtk.gtk_window_new(POPUP))
gtk.gtk_window_set_default_size(window, 60, 60)
gtk.gtk_window_move(window, 1520, 20)
gtk.gtk_drag_source_set(window, LEFT_BUTTON, None, 0, COPY)
gtk.gtk_drag_source_add_uri_targets(window)
gtk.g_signal_connect_data(window, b"drag-data-get", offer, None, None, 0)
signals = {b"map-event": "ready", b"drag-begin": "begun", b"drag-failed": "failed", b"drag-end": "ended"}
reports = {name: reporter(word) for name, word in signals.items()}
for name, report in reports.items():
    gtk.g_signal_connect_data(window, name, report, None, None, 0)
gtk.gtk_widget_show(window)
gtk.gtk_main()
