import os

import pytest

from pilab.publish.bundle.wheel import write_wheel


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """Makes a wheel in the only place where pip will look."""
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))

    def make(name, *needs, tag="py3-none-any"):
        lines = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 1.0"]
        lines += ["Provides-Extra: fast", "Provides-Extra: lab"]
        lines += [f"Requires-Dist: {need}" for need in needs]
        about = {"METADATA": "\n".join(lines), "WHEEL": f"Wheel-Version: 1.0\nTag: {tag}"}
        files = {f"{name}-1.0.dist-info/{file}": text.encode() for file, text in about.items()}
        return write_wheel(tmp_path / f"{name}-1.0-{tag}.whl", files)

    make("pip")
    return make
