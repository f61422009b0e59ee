"""All that an exercise's checks import. docs/checks.md explains each name.

The child that runs a learner's code imports this too, so nothing here imports pytest on loading.
"""

from pilab.base.processes import run
from pilab.base.text import counted, last_lines
from pilab.checks.buffers import strictly, values_of, within_the_rules
from pilab.checks.cases import seeded
from pilab.checks.digits import lost_decimals, lost_digits
from pilab.checks.generators import (
    INEXACT_RUN,
    INEXACT_SHARE,
    LAYOUTS,
    LONG_RUN,
    View,
    cut_short,
    either_side,
    inexact_shares,
    real_numbers,
    usual_hits,
    whole_numbers,
)
from pilab.checks.growth import Growth
from pilab.checks.hotspots import Profile, expect_hotspot, marked_line, percent
from pilab.checks.packages import run_package
from pilab.checks.pools import Meeting, Sendable, messages_sent, started_by, wait_until
from pilab.checks.probes import (
    cpu_seconds,
    fresh_copy,
    peak_bytes,
    profile_lines,
    speed_up,
    steady_lines,
)
from pilab.checks.rehearsal import rehearsed_calls
from pilab.checks.result import Result
from pilab.checks.sandbox.worker import lookup
from pilab.checks.steps import bytes_made, lines_run, slowing_lines
from pilab.checks.streams import first_shared_stream
from pilab.checks.turns import Turns
from pilab.checks.values import as_call, as_typed, brief, plain, same

__all__ = [
    "INEXACT_RUN",
    "INEXACT_SHARE",
    "LAYOUTS",
    "LONG_RUN",
    "Growth",
    "Meeting",
    "Profile",
    "Result",
    "Sendable",
    "Turns",
    "View",
    "as_call",
    "as_typed",
    "brief",
    "bytes_made",
    "counted",
    "cpu_seconds",
    "cut_short",
    "either_side",
    "expect_hotspot",
    "first_shared_stream",
    "fresh_copy",
    "inexact_shares",
    "last_lines",
    "lines_run",
    "lookup",
    "lost_decimals",
    "lost_digits",
    "marked_line",
    "messages_sent",
    "peak_bytes",
    "percent",
    "plain",
    "profile_lines",
    "real_numbers",
    "rehearsed_calls",
    "run",
    "run_package",
    "same",
    "seeded",
    "slowing_lines",
    "speed_up",
    "started_by",
    "steady_lines",
    "strictly",
    "usual_hits",
    "values_of",
    "wait_until",
    "whole_numbers",
    "within_the_rules",
]
