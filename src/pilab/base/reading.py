"""Reads a file that a user typed or saved, and names the cause when it is not plain text."""

import importlib.util
import re
import unicodedata
from pathlib import Path

from pilab.base.errors import UsageError

SAVE_AS_UTF_8 = (
    'Save it as UTF-8: look for "Encoding" in the Save As window, '
    "or in the bar at the bottom of the editor."
)
# Characters that look like an ordinary space, or like nothing at all.
_ODD_SPACE = re.compile("[\xa0\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]")


class BadText(UsageError):
    """The file holds something that its author cannot see: another encoding, or an odd space."""


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, with no byte order mark, and with \\n at the end of each line."""
    try:
        return _without_zero_bytes(path.read_text(encoding="utf-8-sig"), path)
    except UnicodeDecodeError as error:
        raise _not_utf_8(path) from error


def read_source(path: Path) -> str:
    """The text of a Python file as Python reads it, which honours a line that names an encoding."""
    try:
        return _without_zero_bytes(importlib.util.decode_source(path.read_bytes()), path)
    except (SyntaxError, UnicodeDecodeError):
        return read_text(path)


def refuse_odd_spaces(text: str, name: Path | str, first_line: int = 1) -> None:
    """Raise if the text has a space that only looks ordinary, as text from a web page often has.

    Pass the lines that were not understood: in a title or a comment such a space does no harm.
    """
    if found := _ODD_SPACE.search(text):
        line = first_line + text.count("\n", 0, found.start())
        is_hard = found[0] in "\xa0\u202f"
        what = "non-breaking space" if is_hard else unicodedata.name(found[0]).lower()
        marked = _ODD_SPACE.sub("<HERE>", text.split("\n")[line - first_line])
        raise BadText(
            f"Line {line} of {name} has a {what} (U+{ord(found[0]):04X}), which you cannot see. "
            "It often comes with text that was copied from a web page.",
            "Delete it, and type an ordinary space if one is needed.",
            details=f"  {marked.strip()[:200]}",
        )


def _without_zero_bytes(text: str, path: Path) -> str:
    if "\0" in text:
        raise _not_utf_8(path)
    return text


def _not_utf_8(path: Path) -> BadText:
    content = path.read_bytes()
    if b"\0" in content:
        evidence = "it has zero bytes, as a file in the UTF-16 encoding has"
    else:
        line = content.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        evidence = f"line {line} has a character in another encoding"
    return BadText(f"{path} is not UTF-8 text: {evidence}.", SAVE_AS_UTF_8)
