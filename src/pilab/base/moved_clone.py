"""Repairs the virtual environment of a clone that was renamed, moved or copied. `make` runs this.

An environment names its own folder, and the clone's, in several files. Correcting those needs no
network and keeps every installed package. pilab cannot be imported until that is done, so this
file runs as a script and uses only the standard library.
"""

import ast
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

# pip starts a script with the first form, or with the second if the path has a space or is long.
_STARTS_PYTHON = re.compile(
    rb"\A#!(?:/.*/bin/python[\d.]*|/bin/sh\n'''exec' .*/bin/python.*\n' ''')\n"
)


def repair(clone: Path, environment: Path) -> None:
    packages = Path(sysconfig.get_path("purelib"))
    for finder in packages.glob("__editable___pilab_*_finder.py"):
        code = ast.parse(finder.read_bytes())
        texts = [node for node in ast.walk(code) if isinstance(node, ast.Constant)]
        sources = (str(each.value) for each in texts if str(each.value).endswith("/src/pilab"))
        earlier = next(sources).removesuffix("/src/pilab")
        if earlier == str(clone):
            continue
        print(f"This folder was at {earlier}, so {environment.name} is being repaired.")
        _repair_scripts(clone, environment)
        for text in texts:
            if isinstance(text.value, str) and text.value.startswith(f"{earlier}/"):
                text.value = f"{clone}{text.value.removeprefix(earlier)}"
        _replace(finder, ast.unparse(code).encode())


def _repair_scripts(clone: Path, environment: Path) -> None:
    python = re.sub(r'["$`\\]', r"\\\g<0>", str(environment / "bin" / "python"))
    start = f"""#!/bin/sh\n'''exec' "{python}" "$0" "$@"\n' '''\n""".encode()
    for script in (environment / "bin").iterdir():
        if script.is_file() and not script.is_symlink():
            content = script.read_bytes()
            if found := _STARTS_PYTHON.match(content):
                _replace(script, start + content[found.end() :])
    builder = venv.EnvBuilder()
    builder.setup_scripts(builder.ensure_directories(str(environment)))  # These activate it.
    add_mpi_settings = [sys.executable, "-m", "pilab.mpi.activate"]
    subprocess.run(add_mpi_settings, cwd=clone / "src", check=True, timeout=60)


def _replace(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that an interrupted repair can be done again."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.chmod(path.stat().st_mode)
    partial.replace(path)


if __name__ == "__main__":
    repair(Path.cwd(), Path(sys.prefix))
