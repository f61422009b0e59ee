"""The two secrets that a served class keeps across restarts, and the ids of its learners."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from pilab.base.errors import DamagedRecord
from pilab.base.records import Format
from pilab.base.storage import digest
from pilab.classroom.folder import KEYS_FILE, private_folder

CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # None looks like another on a projector.
CODE_LENGTH = 8


@dataclass(frozen=True)
class Keys:
    join_code: Annotated[str, msgspec.Meta(min_length=1)]
    instructor_key: Annotated[str, msgspec.Meta(min_length=1)]


KEYS = Format("class-keys", Keys)


def keys_of(folder: Path) -> Keys:
    """The class's keys, which are made on first use."""
    path = private_folder(folder) / KEYS_FILE
    if not path.exists():
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        KEYS.write(path, Keys(code, secrets.token_urlsafe(18)), private=True)
    try:
        return KEYS.read(path)
    except DamagedRecord as error:
        raise DamagedRecord(error.cause, "Delete it, and have the class join again.") from error


def learner_id(secret: str) -> str:
    """What a learner's report and votes are filed under. Knowing it does not give the secret."""
    return digest(secret.encode())[:32]
