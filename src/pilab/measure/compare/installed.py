"""Asks the user's Python what is installed for it, and where."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlparse

import msgspec

from pilab.base.errors import PilabError
from pilab.base.pythons import Python
from pilab.base.text import last_lines

_DESCRIBE = """
import importlib.metadata, json

versions, editable = {}, []
for package in importlib.metadata.distributions():
    origin = json.loads(package.read_text("direct_url.json") or "{}")
    if origin.get("dir_info", {}).get("editable"):
        editable.append(origin["url"])
for name in sys.argv[1:]:
    for package in importlib.metadata.distributions(name=name):
        versions.setdefault(name, package.version)
print()
print(json.dumps({"import_path": sys.path, "editable_urls": editable, "versions": versions}))
"""


@dataclass(frozen=True)
class Installed:
    """A Python's `sys.path`, its projects from `pip install -e`, and some packages' versions."""

    import_path: list[str]
    editable_urls: list[str]
    versions: dict[str, str]

    @property
    def import_folders(self) -> list[str]:
        """Every folder that it imports from. Some editable projects are not on `sys.path`."""
        projects = [Path(unquote(urlparse(url).path)) for url in self.editable_urls]
        sources = [each / "src" if (each / "src").is_dir() else each for each in projects]
        return [*self.import_path, *map(str, sources)]


def installed_for(python: Python, *packages: str) -> Installed:
    """Describe that Python's environment, with the versions of those packages that it has."""
    answer = python.ask(_DESCRIBE, *packages)
    if not answer.ok:
        raise PilabError(
            f"{python} could not list its packages.",
            "Fix that environment, or name another with --python PATH.",
            details=last_lines(answer.stderr),
        )
    return msgspec.json.decode(answer.stdout.splitlines()[-1], type=Installed)
