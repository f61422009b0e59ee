"""Packs the running pilab into a wheel.

pilab is on no package index, and an installed copy has no source to build from. A clone is
packed the same way, so that there is one way and it needs no build tools.
"""

import base64
import csv
import hashlib
import io
import zipfile
from importlib.metadata import Distribution, distribution
from pathlib import Path

from pilab.base.storage import write_whole
from pilab.course.exercises import pristine_files
from pilab.course.material import files_under, is_instructor_only, material_root

PACKAGE = Path(__file__).resolve().parents[2]
WHEEL = "Wheel-Version: 1.0\nGenerator: pilab\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def pack_pilab(folder: Path, instructor: bool = False) -> Path:
    """Write the wheel into the folder. Only an `instructor` gets the quiz and the guide."""
    installed = distribution("pilab")
    name = f"pilab-{installed.version}"
    files = {path: source.read_bytes() for path, source in sorted(_sources(instructor).items())}
    files |= {f"{name}.dist-info/{path}": text.encode() for path, text in _about(installed).items()}
    return write_wheel(folder / f"{name}-py3-none-any.whl", files)


def _sources(instructor: bool) -> dict[str, Path]:
    material = {
        place: source
        for place, source in pristine_files(material_root()).items()
        if instructor or not is_instructor_only(place)
    }
    # An installed pilab has its material inside the package.
    code = [path for path in files_under(PACKAGE) if not path.is_relative_to(PACKAGE / "material")]
    return {
        **{f"pilab/{path.relative_to(PACKAGE)}": path for path in code},
        **{f"pilab/material/{path}": source for path, source in material.items()},
    }


def _about(installed: Distribution) -> dict[str, str]:
    fields = ("Name", "Version", "Summary", "Requires-Python", "Provides-Extra")
    lines = ["Metadata-Version: 2.1"]
    lines += [f"{key}: {value}" for key in fields for value in installed.metadata.get_all(key, [])]
    lines += [f"Requires-Dist: {requirement}" for requirement in installed.requires or []]
    return {
        "METADATA": "\n".join(lines) + "\n",
        "WHEEL": WHEEL,
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
    }


def write_wheel(path: Path, files: dict[str, bytes]) -> Path:
    """Zip the files with their RECORD. They carry no dates, so equal files give an equal wheel."""
    record_name = "-".join(path.name.split("-")[:2]) + ".dist-info/RECORD"
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([record_name, "", ""])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for name, content in {**files, record_name: record.getvalue().encode()}.items():
            wheel.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    write_whole(path, packed.getvalue())
    return path
