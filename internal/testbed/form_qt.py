"""The same form as form.py, in Qt.

Each line on standard input is a Python expression, and each line on standard output its value as JSON.
"""

import json
import sys
from typing import Any, Callable

from PyQt5 import QtCore, QtWidgets as Q

app = Q.QApplication(["form", "-name", "form"])
app.setApplicationName("form")
log: list[str] = []
widgets: dict[str, Any] = {}
window = Q.QWidget(windowTitle="form")
both = Q.QHBoxLayout(window)
left, right = Q.QVBoxLayout(), Q.QVBoxLayout()
both.addLayout(left)
both.addLayout(right)


def put(layout: Q.QLayout, widget: Q.QWidget, name: str = "") -> Any:
    widgets[name] = widget
    layout.addWidget(widget)
    return widget


def button(layout: Q.QLayout, name: str, act: Callable[[], Any] = lambda: None) -> Q.QPushButton:
    widget = put(layout, Q.QPushButton(name), name)
    widget.clicked.connect(lambda: (log.append(name), act()))
    return widget


def value(name: str) -> Any:
    for getter in ["value", "currentText", "isChecked", "text"]:
        if hasattr(widgets[name], getter):
            return getattr(widgets[name], getter)()


def ask() -> None:
    Q.QMessageBox.question(window, "Question", "Sure?", Q.QMessageBox.Yes)
    log.append("Yes")


put(left, Q.QLabel("&Name")).setBuddy(put(left, Q.QLineEdit(), "name"))
widgets["name"].returnPressed.connect(lambda: log.append("submit " + value("name")))
put(left, Q.QLineEdit(placeholderText="Code", maxLength=4), "code")
put(left, Q.QLineEdit(echoMode=Q.QLineEdit.Password, toolTip="Secret word"), "password")
put(left, Q.QCheckBox("Agree"), "agree")
put(left, Q.QSlider(QtCore.Qt.Horizontal, maximum=10, toolTip="Volume"), "volume")
status = put(left, Q.QLabel("Ready"), "status")
button(left, "OK", lambda: status.setText(f"Sent {log.count('OK')}"))
button(left, "Cancel")
button(left, "Ask", ask)
button(left, "Locked").setEnabled(False)
put(left, Q.QComboBox(toolTip="Colour"), "colour").addItems(["Red", "Green", "Blue"])
far = Q.QVBoxLayout(inside := Q.QWidget())
for number in range(40):
    button(far, f"Item {number}")
put(right, Q.QScrollArea(maximumHeight=130)).setWidget(inside)
rows = put(right, Q.QListWidget(), "rows")
rows.addItems(f"Row {number}" for number in range(500))
window.show()


def selected() -> list[int]:
    return [index.row() for index in rows.selectedIndexes()]


def answer() -> None:
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    print(json.dumps(eval(line), default=str), flush=True)


questions = QtCore.QSocketNotifier(0, QtCore.QSocketNotifier.Read, activated=answer)
app.exec()
