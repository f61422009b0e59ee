"""Shows under a cell the pictures, films and pages that its commands saved."""

import base64
import html
from dataclasses import dataclass
from pathlib import Path

from IPython.display import display

from pilab.base.storage import digest
from pilab.base.units import MEGABYTE

PLACES = ("*", "work/**/*", "profiles/*/*", "verified/*/*")
PICTURE_TYPES = {
    ".png": "image/png",
    ".gif": "image/gif",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".svg": "image/svg+xml",
}
PAGES = ("profile.html", "messages.html")
MAX_SHOWN_BYTES = 5 * MEGABYTE  # for one cell, since what is shown is saved in the notebook


@dataclass(frozen=True)
class SavedPicture:
    written: int
    size: int
    digest: str


def saved_pictures(workspace: Path) -> dict[Path, SavedPicture]:
    found = {}
    for path in (path for place in PLACES for path in workspace.glob(place)):
        if path.suffix.lower() in PICTURE_TYPES or path.name in PAGES:
            try:
                status = path.stat()
                # A large file is never shown, so it is not worth reading before every cell.
                content = path.read_bytes() if status.st_size <= MAX_SHOWN_BYTES else b""
            except OSError:
                continue
            found[path] = SavedPicture(status.st_mtime_ns, status.st_size, digest(content))
    return found


def show_new_pictures(workspace: Path, before: dict[Path, SavedPicture]) -> None:
    """Show what was saved since `before`, but not the copy that a tool keeps of a replaced plot."""
    after = saved_pictures(workspace)
    replaced = {old.digest for path, old in before.items() if after.get(path) != old}
    room = MAX_SHOWN_BYTES
    for path, now in sorted(after.items()):
        if now == before.get(path) or (path not in before and now.digest in replaced):
            continue
        name = path.relative_to(workspace)
        if now.size > room:
            print(f"There is no room to show {name} here. Open it from the list of files.")
        elif now.size:
            room -= now.size
            display({"text/plain": str(name), **_for_display(path)}, raw=True)


def _for_display(path: Path) -> dict[str, str]:
    content = path.read_bytes()
    if path.name in PAGES:
        # Without the base, a link within the page would load JupyterLab into the frame.
        page = html.escape('<base href="about:srcdoc">' + content.decode(errors="replace"))
        style = "width: 100%; height: 60em; border: 1px solid #bbb; box-sizing: border-box"
        frame = f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
        return {"text/html": frame}
    kind = PICTURE_TYPES[path.suffix.lower()]
    if kind == "image/svg+xml":
        return {kind: content.decode(errors="replace")}
    return {kind: base64.b64encode(content).decode()}
