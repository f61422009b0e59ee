"""Times every line of a script with line_profiler, whether or not it has a decorator."""

import ast
import builtins
import threading
from pathlib import Path
from types import CodeType
from typing import Any

from pilab.inside.private.line_profiler import add_code, enable_in_new_thread, import_line_profiler
from pilab.inside.profile.records import CodeLine, Job, Timing, Timings, is_expression

MARK = "__pilab_profile__"
# line_profiler's set-up grows with the square of a function's length: a second at this size.
LONGEST_CODE_BYTES = 40_000


def _is_mark(decorator: ast.expr) -> bool:
    return ast.unparse(decorator) in ("profile", "line_profiler.profile")


def is_decorated(source: bytes) -> bool:
    """Say whether the script chooses its own functions, with @profile."""
    return b"profile" in source and any(
        _is_mark(decorator)
        for node in ast.walk(ast.parse(source))
        for decorator in getattr(node, "decorator_list", [])
    )


def with_marks(source: bytes, file: str) -> CodeType:
    """Add the real decorator to each @profile, which may be a stand-in of the script's own."""
    tree = ast.parse(source, file)
    for node in ast.walk(tree):
        decorators = getattr(node, "decorator_list", [])
        if marks := list(filter(_is_mark, decorators)):
            ours = ast.copy_location(ast.Name(MARK, ast.Load()), marks[-1])
            decorators.insert(decorators.index(marks[-1]) + 1, ours)
    return compile(tree, file, "exec", dont_inherit=True)


class Tracer:
    """Counts every line of the user's own, or those of the functions marked with @profile."""

    def __init__(self, job: Job) -> None:
        line_profiler = import_line_profiler()
        self.job, self.profiler = job, line_profiler.LineProfiler()
        self.marked_only = job.kind != "notebook" and is_decorated(job.path.read_bytes())
        self._inherited: dict[tuple[str, int, str, int], tuple[int, int]] = {}
        decorator = self.profiler if self.marked_only else lambda function: function
        vars(builtins)["profile"] = vars(builtins)[MARK] = decorator
        vars(line_profiler)["profile"] = decorator
        if not self.marked_only:
            threading.settrace(lambda *_event: enable_in_new_thread(self.profiler))
            self.profiler.enable_by_count()

    def begin_again(self) -> None:
        """Note the counts that a forked worker inherits, so as to subtract them later."""
        self._inherited = {
            (*function, line): (hits, ticks)
            for function, lines in self.profiler.get_stats().timings.items()
            for line, hits, ticks in lines
        }

    def rewritten(self, code: CodeType) -> CodeType:
        if not self.marked_only:
            return self.watched(code)
        file = code.co_filename
        return with_marks(Path(file).read_bytes(), file) if self.job.path.samefile(file) else code

    def so_far(self) -> Timings:
        return _timings(self._statistics())

    def stop(self, output: Path) -> Timings:
        """Write line_profiler's own file, and return the time of each line."""
        self.profiler.disable_by_count()
        statistics = self._statistics()
        statistics.to_file(output)
        return _timings(statistics)

    def _statistics(self) -> Any:
        statistics = self.profiler.get_stats()
        if not self._inherited:
            return statistics
        for function, lines in statistics.timings.items():
            before = (self._inherited.get((*function, line), (0, 0)) for line, _, _ in lines)
            lines[:] = [
                (line, hits - old_hits, ticks - old_ticks)
                for (line, hits, ticks), (old_hits, old_ticks) in zip(lines, before, strict=True)
                if hits > old_hits
            ]
        return statistics

    def watched(self, code: CodeType) -> CodeType:
        """Make the code and all that it defines known to the profiler, and return what to run.

        Unlike a decorator this reaches lines outside any function, and wraps nothing, so that
        functions can still be pickled or compiled by Numba.
        """
        if is_expression(code.co_name):
            return code
        inner = (self.watched(c) if isinstance(c, CodeType) else c for c in code.co_consts)
        code = code.replace(co_consts=tuple(inner))
        return add_code(self.profiler, code) if len(code.co_code) <= LONGEST_CODE_BYTES else code


def _timings(statistics: Any) -> Timings:
    timings: Timings = {}
    for (file, _, function), lines in statistics.timings.items():
        for line, hits, ticks in lines:
            timings[CodeLine(file, function, line)] = Timing(hits, ticks * statistics.unit)
    return timings
