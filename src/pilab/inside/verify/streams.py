"""Notes the random generators that the program seeds, and what it passes to MPI afterwards."""

import functools
import hashlib
import numbers
import pickle
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple

from pilab.inside.imports import after_import
from pilab.inside.mpi.calls import Call
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.interceptor import Handler
from pilab.inside.verify.events import CodeSite, Draws
from pilab.inside.verify.sites import Sites
from pilab.inside.verify.syntax import is_array

MOST_STREAMS = 100
MOST_CALLS = 3  # of each line, whose data gets a fingerprint
MOST_VALUES = 20  # of each call


class _Stream(NamedTuple):
    site: CodeSite
    state: Callable[[], object]
    start: str


def _fingerprint(state: object) -> str:
    return hashlib.blake2s(pickle.dumps(state), digest_size=8).hexdigest()


class Streams:
    """Wraps the ways to seed `random` and `numpy.random`. It is a listener too."""

    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._open: dict[int, _Stream] = {}  # by the id of the generator
        self._draws = Draws({}, {})
        self._calls: Counter[CodeSite] = Counter()
        after_import("random", self._wrap_random)
        after_import("numpy.random", self._wrap_numpy)

    def draws(self) -> Draws:
        for key in list(self._open):
            self._close(key)
        return self._draws

    def _close(self, key: int) -> None:
        stream = self._open.pop(key, None)
        if stream and (end := _fingerprint(stream.state())) != stream.start:
            self._draws.streams[end] = stream.site

    def _begin(self, owner: object, state: Callable[[], object]) -> None:
        """Follow a generator that the caller's caller has just seeded."""
        frame = sys._getframe(2)
        if frame.f_back and frame.f_globals.get("__name__") == "random":  # It is `Random(seed)`.
            frame = frame.f_back
        site = self._sites.of(frame)
        if site.direct and len(self._draws.streams) + len(self._open) < MOST_STREAMS:
            self._open[id(owner)] = _Stream(site, state, _fingerprint(state()))

    def _wrap_seed(self, seed: Callable[..., None], state: Callable[[], object]) -> Any:
        @functools.wraps(seed)
        def seed_and_follow(*args: Any, **kwargs: Any) -> None:
            self._close(id(seed))
            seed(*args, **kwargs)
            self._begin(seed, state)

        return seed_and_follow

    def _wrap_random(self, random: ModuleType) -> None:
        vars(random)["seed"] = self._wrap_seed(random.seed, random.getstate)
        seed = random.Random.seed

        @functools.wraps(seed)
        def seed_and_follow(generator: Any, *args: Any, **kwargs: Any) -> None:
            self._close(id(generator))
            seed(generator, *args, **kwargs)
            if type(generator) is random.Random:
                self._begin(generator, generator.getstate)

        random.Random.seed = seed_and_follow

    def _wrap_numpy(self, random: ModuleType) -> None:
        vars(random)["seed"] = self._wrap_seed(random.seed, random.get_state)
        default_rng = random.default_rng

        @functools.wraps(default_rng)
        def make_and_follow(*args: Any, **kwargs: Any) -> Any:
            generator = default_rng(*args, **kwargs)
            self._begin(generator, lambda: generator.bit_generator.state)
            return generator

        vars(random)["default_rng"] = make_and_follow
        self._wrap_class(random, "Generator", lambda made: made.bit_generator.state)
        self._wrap_class(random, "RandomState", lambda made: made.get_state(legacy=False))

    def _wrap_class(self, random: ModuleType, name: str, state: Callable[[Any], object]) -> None:
        """Put a stand-in for a compiled class, which makes real objects and recognises them."""
        real, begin = getattr(random, name), self._begin

        class StandsIn(type):
            def __call__(cls, *args: Any, **kwargs: Any) -> Any:
                if cls is not stand_in:
                    return super().__call__(*args, **kwargs)
                made = real(*args, **kwargs)
                begin(made, lambda: state(made))
                return made

            def __instancecheck__(cls, thing: object) -> bool:
                return cls.__subclasscheck__(type(thing))

            def __subclasscheck__(cls, other: type) -> bool:
                return (real if cls is stand_in else cls) in other.__mro__

        stand_in = vars(random)[name] = StandsIn(name, (real,), {"__module__": random.__name__})

    def handler(self, method: Method, proceed: Handler) -> Handler:
        given = method.parameter("sendobj", "obj", "sendbuf", "buf")
        spreads = "bcast" in method.name.lower() or "scatter" in method.name.lower()
        if given is None or spreads or method.role not in ("send", "exchange", "collective"):
            return proceed

        def note_data(call: Call) -> Any:
            if self._open:
                site = self._sites.of(call.frame, method.name)
                self._calls[site] += 1
                if site.direct and self._calls[site] <= MOST_CALLS:
                    data = call.get(given)
                    if data is sys.modules["mpi4py.MPI"].IN_PLACE:
                        data = call["recvbuf"]
                    if isinstance(data, list | tuple) and not method.pickles:
                        data = data[:1]
                    found = list(_fingerprints(data, call.args[0].rank))[:MOST_VALUES]
                    self._draws.passed_on.setdefault(site, []).extend(found)
            return proceed(call)

        return note_data


def _fingerprints(data: Any, rank: int, depth: int = 2) -> Iterator[int]:
    """Yield one for each number or array in the data, but for zeros and the rank's own number."""
    if isinstance(data, dict):
        data = list(data.values())
    if isinstance(data, list | tuple) and depth:
        for item in data[:MOST_VALUES]:
            yield from _fingerprints(item, rank, depth - 1)
    elif isinstance(data, numbers.Number):
        if not isinstance(data, bool) and hash(data) not in (0, rank):
            yield hash(data)
    elif is_array(data):
        with suppress(TypeError, ValueError):  # Its items are not numbers.
            if data.any():
                yield zlib.crc32(data.flat[:100_000].tobytes())
    elif isinstance(data, str) and data:
        yield zlib.crc32(data.encode(errors="replace"))
