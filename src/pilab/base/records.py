"""Stored records: typed, labelled with a format and a version, and upgraded as they are loaded."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from pilab.base.errors import DamagedRecord, NewerRecord
from pilab.base.storage import write_whole

MAX_RECORD_BYTES = 10_000_000

Record = TypeVar("Record")
Fields = dict[str, Any]


def typed(fields: object, shape: type[Record], source: Path | str) -> Record:
    """Turn what JSON or TOML gave into the dataclass `shape`, checking the type of every field."""
    try:
        return msgspec.convert(fields, shape, dec_hook=_as_path)
    except (msgspec.ValidationError, OverflowError, UnicodeError) as error:
        raise DamagedRecord(f"{source} is damaged: {error}.") from error


def _as_path(wanted: type, value: object) -> Path:
    if wanted is not Path or not isinstance(value, str):
        raise TypeError("Expected a path")
    return Path(value)


@dataclass(frozen=True)
class Format(Generic[Record]):
    """One kind of stored file, and the dataclass that it holds.

    `upgrades[0]` turns the fields of version 1 into those of version 2, and so on. Adding a step
    raises the version, and no other code needs to know an old one.
    """

    kind: str
    shape: type[Record]
    upgrades: Sequence[Callable[[Fields], Fields]] = ()
    max_bytes: int = MAX_RECORD_BYTES

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def as_fields(self, record: Record) -> Fields:
        fields = msgspec.to_builtins(record, enc_hook=str)
        return {"format": f"pilab-{self.kind}", "version": self.version, **fields}

    def as_bytes(self, record: Record) -> bytes:
        return json.dumps(self.as_fields(record), indent=1).encode() + b"\n"

    def write(self, path: Path, record: Record, *, private: bool = False) -> None:
        """Store the record whole, and on the disk itself, so that a power cut does not lose it."""
        write_whole(path, self.as_bytes(record), private=private, durable=True)

    def read(self, path: Path) -> Record:
        if path.stat().st_size > self.max_bytes:
            limit = self.max_bytes // 10**6
            raise DamagedRecord(f"{path} is over {limit} MB, too large for a {self._name}.")
        try:
            fields = json.loads(path.read_bytes())
        except (ValueError, RecursionError) as error:
            raise DamagedRecord(f"{path} is not a whole {self._name}: {error}.") from error
        return self.from_fields(fields, path)

    def from_fields(self, fields: object, source: Path | str) -> Record:
        """The record in today's version. `source` names it in a message."""
        if not (
            isinstance(fields, dict)
            and fields.get("format") == f"pilab-{self.kind}"
            and isinstance(version := fields.get("version"), int)
            and version >= 1
        ):
            raise DamagedRecord(f"{source} is not a {self._name}.")
        if version > self.version:
            raise NewerRecord(
                f"{source} was written by a newer pilab (format version {version}; "
                f"this one reads up to {self.version}).",
                "Upgrade pilab to open it.",
            )
        try:
            for upgrade in self.upgrades[version - 1 :]:
                fields = upgrade(fields)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            cause = f"{source} is damaged: it is not a whole {self._name} of version {version}."
            raise DamagedRecord(cause) from error
        return typed(fields, self.shape, source)

    @property
    def _name(self) -> str:
        return f"pilab {self.kind} file"
