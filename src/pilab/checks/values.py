"""Compares values whatever their containers, and writes them down for a learner."""

import math
import numbers
import reprlib
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

MOST_TYPED_ITEMS = 100


class _Short(reprlib.Repr):
    def __init__(self, items: int, characters: int) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxdict = self.maxset = items
        self.maxstring = self.maxother = self.maxlong = characters

    def repr1(self, x: Any, level: int) -> str:
        return super().repr1(x.tolist() if hasattr(x, "tolist") else x, level)

    def repr_float(self, value: float, level: int) -> str:
        return repr(float(f"{value:.7g}"))

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        """Keep the dictionary's order, on which an answer may depend. reprlib would sort it."""
        if level <= 0:
            return "{...}"
        pairs = [
            f"{self.repr1(key, level - 1)}: {self.repr1(item, level - 1)}"
            for key, item in islice(x.items(), self.maxdict)
        ]
        if len(x) > self.maxdict:
            pairs.append("...")
        return "{" + ", ".join(pairs) + "}"


class _Exact(_Short):
    def repr1(self, x: Any, level: int) -> str:
        if not getattr(x, "ndim", 0):
            return super().repr1(x, level)
        kind = "" if x.size and x.dtype.name in ("float64", "int64", "bool") else x.dtype.name
        dtype = f", dtype={kind!r}" if kind else ""
        if x.ndim > 1 and not x.size:
            return f"np.empty({x.shape}{dtype})"
        return f"np.array({super().repr1(x[: self.maxlist + 1], level)}{dtype})"

    def repr_float(self, value: float, level: int) -> str:
        return repr(value) if math.isfinite(value) else f"float('{value}')"


def brief(value: Any) -> str:
    """Show the value as Python would, cut short if it is long."""
    return _Short(12, 80).repr(value)


def as_typed(argument: Any) -> str:
    """Write an argument as a learner would type it: exactly, unless it has over 100 items."""
    exact = _Exact(MOST_TYPED_ITEMS, 1000).repr(argument)
    return _Exact(6, 80).repr(argument) if ", ..." in exact else exact


def as_call(name: str, /, *arguments: Any, **keywords: Any) -> str:
    """Write a call as a learner would type it, to try it by hand."""
    typed = [*map(as_typed, arguments), *(f"{key}={as_typed(v)}" for key, v in keywords.items())]
    return f"{name}({', '.join(typed)})"


def plain(value: Any) -> Any:
    """Turn NumPy's numbers and arrays, and tuples and ranges, into Python's numbers and lists."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [plain(item) for item in value]
    return value


def same(got: Any, expected: Any, tolerance: float = 1e-9) -> bool:
    """Compare two values, whatever their containers. A float has a relative tolerance."""
    return first_difference(plain(got), plain(expected), tolerance) is None


def first_difference(got: Any, expected: Any, tolerance: float) -> tuple[str, Any, Any] | None:
    """Find where two plain values first differ, such as "[2]['a']", and what each holds there."""
    keys: Any
    if isinstance(expected, list) and isinstance(got, list) and len(got) == len(expected):
        keys = range(len(expected))
    elif isinstance(expected, dict) and isinstance(got, dict) and got.keys() == expected.keys():
        keys = expected
    elif isinstance(expected, float) and isinstance(got, numbers.Real):
        close = math.isclose(got, expected, rel_tol=tolerance, abs_tol=tolerance * 1e-3)
        return None if close else ("", got, expected)
    else:
        return None if got == expected else ("", got, expected)
    for key in keys:
        if found := first_difference(got[key], expected[key], tolerance):
            return f"[{key!r}]{found[0]}", found[1], found[2]
    return None
