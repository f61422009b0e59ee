"""Fills a folder with generated files, and never destroys what someone else put there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pilab.base.errors import DamagedRecord, PilabError
from pilab.base.records import Format
from pilab.base.storage import claimed, digest, require_folder, write_whole
from pilab.base.text import counted

NAMED_AT_MOST = 5

Files = Mapping[
    str, bytes | Path
]  # Each path within the folder has its content, or a file to copy.


@dataclass(frozen=True)
class _Written:
    """The digest of each file that pilab wrote, and of each that it was about to write."""

    files: dict[str, str]
    pending: dict[str, str] = field(default_factory=dict)


def fill_folder(folder: Path, kind: str, files: Files) -> None:
    """Write the files in their order, or none if one would replace anything but our own work.

    Files of an earlier build that are no longer wanted are removed, unless someone changed them.
    """
    require_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    manifest = folder / f".pilab-{kind}.json"
    with claimed(manifest):  # Otherwise a build may take another's new files for a user's.
        _fill(manifest, kind, files)


def _fill(manifest: Path, kind: str, files: Files) -> None:
    folder, stored = manifest.parent, Format(kind, _Written)
    ours = _unchanged_files(manifest, stored)
    wanted = {name: digest(_content(content)) for name, content in files.items()}
    due = {name: wanted[name] for name in files if _digest_at(folder / name) != wanted[name]}
    if in_the_way := [name for name in due if name not in ours and _is_taken(folder / name)]:
        more = ", ..." if in_the_way[NAMED_AT_MOST:] else ""
        raise PilabError(
            f"The {kind} would overwrite {counted(len(in_the_way), 'file')} in {folder} that pilab "
            f"did not write, or that changed since: {', '.join(in_the_way[:NAMED_AT_MOST])}{more}. "
            "Nothing was written.",
            "Move what is in the way, or name another folder.",
        )
    # This comes first, so that the next build knows our files even if this one is killed.
    stored.write(manifest, _Written(ours, due))
    for name in due:
        write_whole(folder / name, _content(files[name]))
    for name in ours.keys() - wanted.keys():
        (folder / name).unlink(missing_ok=True)
    kept = {name: written for name, written in ours.items() if name in wanted}
    stored.write(manifest, _Written(kept | due))


def _unchanged_files(manifest: Path, stored: Format[_Written]) -> dict[str, str]:
    try:
        record = stored.read(manifest)
    except (FileNotFoundError, DamagedRecord):
        return {}
    folder = manifest.parent.resolve()
    return {
        name: written
        for name, written in (*record.files.items(), *record.pending.items())
        if (folder / name).resolve().is_relative_to(folder) and _digest_at(folder / name) == written
    }


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink() or any(map(Path.is_file, path.parents))


def _content(content: bytes | Path) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content


def _digest_at(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None
