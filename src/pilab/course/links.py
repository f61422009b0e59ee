"""Finds where the links in some Markdown lead, and leads them elsewhere."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

# Code comes first, so that `f[0](x)` is passed over.
_CODE_OR_LINK = re.compile(r"(`+).+?(?<!`)\1(?!`)|\]\(([^()\s]+)", re.DOTALL)
_WHOLE_LINK = re.compile(r"\[((?:[^][]|\[[^][]*])*)]\(([^()\s]+)\)")


def destination(address: str, page: Path) -> tuple[Path, str] | None:
    """The file and the fragment that a link on the page means. None for an outside address."""
    parts = urlsplit(address)
    if parts.scheme or parts.netloc:
        return None
    target = os.path.normpath(page.parent / unquote(parts.path)) if parts.path else page
    return Path(target), unquote(parts.fragment)


def targets_in(text: str, page: Path) -> list[Path]:
    """The files that the links and pictures in some Markdown of the page lead to."""
    found = (destination(match[2], page) for match in _CODE_OR_LINK.finditer(text) if match[2])
    return [each[0] for each in found if each]


def relink(text: str, page: Path, address_of: Callable[[Path, str], str]) -> str:
    """The Markdown, with a new address for each link and picture within the material."""

    def replaced(match: re.Match[str]) -> str:
        found = destination(match[2], page) if match[2] else None
        return f"]({quote(address_of(*found), safe='/#?:,')}" if found else match[0]

    return _CODE_OR_LINK.sub(replaced, text)


def retarget(text: str, page: Path, moved: Mapping[Path, Path | None]) -> str:
    """The Markdown, with links to these files led elsewhere or, for None, made plain text."""

    def replaced(match: re.Match[str]) -> str:
        found = destination(match[2], page)
        if not found or found[0] not in moved:
            return match[0]
        target = moved[found[0]]
        return (
            f"[{match[1]}]({quote(os.path.relpath(target, page.parent))})" if target else match[1]
        )

    return _WHOLE_LINK.sub(replaced, text)
