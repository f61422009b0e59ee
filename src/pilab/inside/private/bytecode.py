"""What pilab needs to know of CPython's bytecode, which changes with each version."""

import sys
from opcode import opmap
from types import CodeType

IS_KNOWN = sys.implementation.name == "cpython" and sys.version_info < (3, 15)
DELETIONS = 1 if sys.version_info[:2] == (3, 12) else 2  # They make room for one jump.
_EXTENDED_ARG = opmap["EXTENDED_ARG"]
_NOTHING = bytes([opmap["NOP"], 0])


def with_signal_checks(code: CodeType, name: str) -> CodeType:
    """Turn each DELETIONS of this global name into a point at which Python handles signals.

    That is a backward jump of no distance. It fits in the same bytes, so nothing else moves.
    """
    constants = [
        with_signal_checks(each, name) if isinstance(each, CodeType) else each
        for each in code.co_consts
    ]
    instructions = bytearray(code.co_code)
    if name in code.co_names:
        high, low = divmod(code.co_names.index(name), 256)
        prefix = bytes([_EXTENDED_ARG, high]) if high else b""
        for operation in ("DELETE_GLOBAL", "DELETE_NAME"):
            deletion = prefix + bytes([opmap[operation], low])
            _replace_with_jumps(instructions, deletion * DELETIONS)
    room = code.co_stacksize + 1  # Under 3.11 the jump takes a value from the stack.
    return code.replace(co_code=bytes(instructions), co_consts=tuple(constants), co_stacksize=room)


def _replace_with_jumps(instructions: bytearray, wanted: bytes) -> None:
    at = -1
    while (at := instructions.find(wanted, at + 1)) >= 0:
        if at % 2 == 0 and instructions[at - 2] != _EXTENDED_ARG:
            end = at + len(wanted)
            instructions[at:end] = _NOTHING * (len(wanted) // 2 - DELETIONS) + _jump_to(end)


def _jump_to(end: int) -> bytes:
    """Return the instructions, just before `end`, that jump there."""
    if sys.version_info < (3, 11):
        high, low = divmod(end // 2, 256)
        return bytes([_EXTENDED_ARG, high, opmap["JUMP_ABSOLUTE"], low])
    if sys.version_info < (3, 12):
        # Here JUMP_BACKWARD would get a `while` loop specialised, which a plain run leaves slow.
        return bytes([opmap["LOAD_ASSERTION_ERROR"], 0, opmap["POP_JUMP_BACKWARD_IF_NOT_NONE"], 0])
    jump = bytes([opmap["JUMP_BACKWARD"], 0])
    return jump if sys.version_info < (3, 13) else jump + bytes([opmap["CACHE"], 0])
