"""A form in GTK 3 or GTK 4, which records what its controls receive.

Each line on standard input is a Python expression, and each line on standard output its value as JSON.
"""

import argparse
import json
import sys
from typing import Any, Callable

import gi

parser = argparse.ArgumentParser()
parser.add_argument("--gtk", type=int, default=3)
parser.add_argument("--name", default="form", help="title and window class")
parser.add_argument("--rows", type=int, default=3, help="in the list, which only GTK 3 has")
options = parser.parse_args()
modern = options.gtk == 4

gi.require_version("Gtk", f"{options.gtk}.0")
from gi.repository import GLib, Gtk  # noqa: E402

GLib.set_prgname(options.name)
Gtk.init() if modern else Gtk.init([])
log: list[str] = []
widgets: dict[str, Any] = {}
window = Gtk.Window(title=options.name)


def put(box: Gtk.Widget, widget: Gtk.Widget, name: str = "") -> Any:
    widgets[name] = widget
    if not modern:
        box.add(widget)
        widget.show_all()
    elif isinstance(box, Gtk.Box):
        box.append(widget)
    else:
        box.set_child(widget)
    return widget


def column(box: Gtk.Widget) -> Gtk.Box:
    return put(box, Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4))


def pane(box: Gtk.Widget, height: int) -> Gtk.Widget:
    scrolled = put(box, Gtk.ScrolledWindow())
    scrolled.set_size_request(260, height)
    return scrolled


def button(box: Gtk.Widget, name: str, act: Callable[[], Any] = lambda: None) -> Gtk.Widget:
    widget = put(box, Gtk.Button(label=name), name)
    widget.connect("clicked", lambda _: (log.append(name), act()))
    return widget


def later(ms: int, act: Callable[[], Any]) -> None:
    GLib.timeout_add(ms, lambda: act() and False)


def value(name: str) -> Any:
    widget = widgets[name]
    if isinstance(widget, Gtk.TextView):
        return widget.get_buffer().props.text
    for getter in ["get_value", "get_active_text", "get_active", "get_text"]:
        if hasattr(widget, getter):
            return getattr(widget, getter)()


def ask() -> None:
    """Opens a modal dialog. In GTK 3 the handler does not return until it closes."""
    dialog = Gtk.Dialog(title="Question", transient_for=window, modal=True)
    dialog.add_button("Yes", Gtk.ResponseType.YES)
    dialog.connect("response", lambda *_: (log.append("Yes"), dialog.destroy()))
    dialog.present() if modern else dialog.run()


def digits_only(entry: Gtk.Entry, text: str, *_: Any) -> None:
    if not text.isdigit():
        entry.stop_emission_by_name("insert-text")


both = put(window, Gtk.Box(spacing=8))
left, right = column(both), column(both)
label = put(left, Gtk.Label(label="_Name", use_underline=True))
label.set_mnemonic_widget(put(left, Gtk.Entry(), "name"))
widgets["name"].connect("activate", lambda _: log.append("submit " + value("name")))
put(left, Gtk.Entry(placeholder_text="Code", max_length=4), "code")
put(left, Gtk.PasswordEntry() if modern else Gtk.Entry(visibility=False), "password").set_tooltip_text("Secret word")
put(left, Gtk.CheckButton(label="Agree"), "agree")
label = put(left, Gtk.Label(label="_Volume", use_underline=True))
label.set_mnemonic_widget(put(left, Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 10, 1), "volume"))
status = put(left, Gtk.Label(label="Ready"), "status")
answers = put(left, Gtk.Box())
button(answers, "OK", lambda: status.set_text(f"Sent {log.count('OK')}"))
button(answers, "Cancel")
button(answers, "Ask", ask)
button(answers, "Locked").set_sensitive(False)
button(left, "Slow", lambda: later(250, lambda: status.set_text("Done slowly")))
button(left, "Later", lambda: later(900, lambda: button(left, "Fresh")))
far = column(pane(right, 110))
for number in range(40):
    button(far, f"Item {number}")

if not modern:
    put(left, Gtk.Entry(tooltip_text="Digits"), "digits").connect("insert-text", digits_only)
    put(pane(left, 90), Gtk.TextView(tooltip_text="Notes"), "notes")
    colour = put(left, Gtk.ComboBoxText(tooltip_text="Colour"), "colour")
    for choice in ["Red", "Green", "Blue"]:
        colour.append_text(choice)
    colour.set_active(0)
    put(put(left, Gtk.Expander(label="More"), "more"), Gtk.Label(label="Hidden depths"))
    store = Gtk.ListStore(str, str)
    for number in range(options.rows):
        store.append([f"Row {number}", str(number * 7)])
    rows = put(pane(right, 260), Gtk.TreeView(model=store), "rows")
    for index, title in enumerate(["Title", "Amount"]):
        rows.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
    rows.connect("row-activated", lambda _, path, __: log.append(f"opened {path}"))


def selected() -> list[int]:
    return [path[0] for path in rows.get_selection().get_selected_rows()[1]]


loop = GLib.MainLoop()
window.connect("destroy", lambda _: loop.quit())
window.present()


def answer(*_: Any) -> bool:
    line = sys.stdin.readline()
    if line:
        print(json.dumps(eval(line), default=str), flush=True)
    return bool(line)


GLib.io_add_watch(sys.stdin, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, answer)
loop.run()
