"""A window whose elements are made up, to show what real apps do only at times.

Its table claims a billion children, it never answers GetItems, one child has always just gone, and one holds its own parent.
Each line on standard input is a Python expression, and each line on standard output its value as JSON.
"""

import json
import os
import sys
from typing import Any

os.environ["NO_AT_BRIDGE"] = "1"
import gi  # noqa: E402

gi.require_version("Gtk", "3.0")
from gi.repository import Gio, GLib, Gtk  # noqa: E402

BASE = "/org/a11y/atspi/accessible/"
FRAME, PANEL, BUTTON, TABLE, CELL, LIST, LABEL = 23, 39, 43, 55, 56, 31, 29
SHOWING = 1 << 8 | 1 << 24 | 1 << 25 | 1 << 30
BILLION = 1_000_000_000
# role, name, children
nodes: dict[str, tuple[int, str, list[str]]] = {
    "root": (75, "mock", ["frame"]),
    "frame": (FRAME, "mock", ["button", "gone", "loop", "table", "list"]),
    "button": (BUTTON, "Visible control", []),
    "loop": (PANEL, "", ["frame", "loop"]),
    "table": (TABLE, "Huge", []),
    "list": (LIST, "Endless", []),
}
asked: list[str] = []

GLib.set_prgname("mock")
window = Gtk.Window(title="mock")
window.show_all()
address = Gio.bus_get_sync(Gio.BusType.SESSION).call_sync("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress", None, None, 0, -1)[0]
bus = Gio.DBusConnection.new_for_address_sync(address, Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION)


def reference(name: str) -> tuple[str, str]:
    return bus.get_unique_name(), BASE + name


def respond(name: str, member: str, args: tuple) -> GLib.Variant:
    role, title, children = nodes[name] if not name.startswith("n") else (CELL if "_" in name else LABEL, name[1:], [])
    if member == "Get":
        count = BILLION if name in ("table", "list") else len(children)
        known = {"Name": title, "ChildCount": count, "NRows": BILLION // 2, "NColumns": 2}[args[1]]
        return GLib.Variant("(v)", (GLib.Variant("s" if isinstance(known, str) else "i", known),))
    signature, answer = {
        "GetState": lambda: ("au", [SHOWING, 0]),
        "GetRole": lambda: ("u", role),
        "GetInterfaces": lambda: ("as", ["org.a11y.atspi.Table"] if name == "table" else []),
        "GetChildren": lambda: ("a(so)", [reference(child) for child in children]),
        "GetChildAtIndex": lambda: ("(so)", reference(f"n{args[0]}")),
        "GetAccessibleAt": lambda: ("(so)", reference(f"n{args[0]}_{args[1]}")),
    }[member]()
    return GLib.Variant(f"({signature})", (answer,))


def handle(_: Gio.DBusConnection, message: Gio.DBusMessage, incoming: bool) -> Gio.DBusMessage | None:
    if not incoming or message.get_message_type() != Gio.DBusMessageType.METHOD_CALL:
        return message
    name, member = message.get_path().removeprefix(BASE), message.get_member()
    asked.append(f"{name} {member}")
    if member == "GetItems":
        return None
    reply = message.new_method_reply()
    try:
        reply.set_body(respond(name, member, message.get_body().unpack() if message.get_body() else ()))
    except KeyError:
        reply = message.new_method_error_literal("org.freedesktop.DBus.Error.UnknownObject", "no such thing")
    bus.send_message(reply, Gio.DBusSendMessageFlags.NONE)
    return None


bus.add_filter(handle)
registered: list[Any] = []
bus.call("org.a11y.atspi.Registry", BASE + "root", "org.a11y.atspi.Socket", "Embed", GLib.Variant("((so))", (reference("root"),)),
         None, 0, -1, None, lambda *_: registered.append(True))


def answer(*_: Any) -> bool:
    line = sys.stdin.readline()
    if line:
        print(json.dumps(eval(line)), flush=True)
    return bool(line)


GLib.io_add_watch(sys.stdin, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, answer)
Gtk.main()
