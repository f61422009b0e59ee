"""The one set-up of Jinja, under which users' text stays text and a misspelt name is an error."""

from pathlib import Path

import jinja2


def templates_in(folder: Path) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
