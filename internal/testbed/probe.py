"""A second X client, on Xlib, that reports the server's state and plays the user.

Each line on standard input is a Python expression, and each line on standard output its value as JSON.
"""

import ctypes as c
import json
import sys
import threading
import time
from typing import Any

x = c.CDLL("libX11.so.6")
xtest = c.CDLL("libXtst.so.6")
x.XInitThreads()
x.XOpenDisplay.restype = c.c_void_p
display = c.c_void_p(x.XOpenDisplay(None))
root = c.c_ulong(x.XDefaultRootWindow(display))
CORE_KEYBOARD = 0x100
polled: list[list[int]] = []


def pointer() -> list[int]:
    """Returns x, y and the mask of the first three buttons."""
    windows, numbers = [c.c_ulong(), c.c_ulong()], [c.c_int() for _ in range(5)]
    x.XQueryPointer(display, root, *map(c.byref, windows + numbers))
    return [numbers[0].value, numbers[1].value, numbers[4].value >> 8 & 7]


def keys_down() -> list[int]:
    bits = c.create_string_buffer(32)
    x.XQueryKeymap(display, bits)
    return [code for code in range(256) if bits.raw[code // 8] >> code % 8 & 1]


def held() -> int:
    return len(keys_down()) + bin(pointer()[2]).count("1")


def locks() -> list[int]:
    """Returns the layout group and the locked modifiers."""
    state = c.create_string_buffer(32)
    x.XkbGetState(display, CORE_KEYBOARD, state)
    return [state.raw[0], state.raw[9]]


def done(_: Any) -> None:
    x.XSync(display, 0)


def key(code: int, down: bool) -> None:
    done(xtest.XTestFakeKeyEvent(display, code, down, 0))


def move(to_x: int, to_y: int) -> None:
    done(xtest.XTestFakeMotionEvent(display, 0, to_x, to_y, 0))


def press(*names: str) -> None:
    """Presses a chord of keysyms, as fast as a person does."""
    x.XStringToKeysym.restype = c.c_ulong
    codes = [x.XKeysymToKeycode(display, c.c_ulong(x.XStringToKeysym(name.encode()))) & 0xFF for name in names]
    for code, down in [(code, True) for code in codes] + [(code, False) for code in reversed(codes)]:
        key(code, down)
        time.sleep(0.015)


def click(at_x: int, at_y: int) -> None:
    move(at_x, at_y)
    for down in (True, False):
        done(xtest.XTestFakeButtonEvent(display, 1, down, 0))


def grab_keyboard(on: bool) -> None:
    """Takes the focus and the keys with a window that does not show, as a desktop shell's own prompt does."""
    now = c.c_ulong(0)
    if not on:
        return done(x.XUngrabKeyboard(display, now))
    window = c.c_ulong(x.XCreateSimpleWindow(display, root, -9, -9, 1, 1, 0, now, now))
    attributes = (c.c_long * 14)()
    attributes[11] = 1  # override_redirect
    x.XChangeWindowAttributes(display, window, c.c_ulong(1 << 9), attributes)
    x.XMapWindow(display, window)
    x.XSetInputFocus(display, window, 0, now)
    return done(x.XGrabKeyboard(display, window, 0, 1, 1, now))


def lock_group(group: int) -> None:
    done(x.XkbLockGroup(display, CORE_KEYBOARD, group))


def swap_buttons() -> None:
    mapping = c.create_string_buffer(32)
    count = x.XGetPointerMapping(display, mapping, 32)
    mapping[0], mapping[2] = mapping[2], mapping[0]
    done(x.XSetPointerMapping(display, mapping, count))


def poll() -> None:
    """Samples the pointer and the keys at 60 Hz, as a game does."""

    def run() -> None:
        start = time.monotonic()
        while True:
            polled.append(pointer() + [len(keys_down())])
            time.sleep(1 / 60 - (time.monotonic() - start) % (1 / 60))

    threading.Thread(target=run, daemon=True).start()


for line in sys.stdin:
    print(json.dumps(eval(line)), flush=True)
