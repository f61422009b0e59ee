"""Lets a profiled program wait for the profiler, so that a busy machine cannot spoil a test."""

import gc
import json
import time
from pathlib import Path

from pilab.inside.profile.recorder import Recorder


def rest(seconds):
    """Sleep, and go on sleeping until the watcher has seen the lines that are running."""
    time.sleep(seconds)
    (recorder,) = (each for each in gc.get_objects() if type(each) is Recorder)
    for _ in range(2):
        before = recorder._looked
        while recorder._looked == before:
            time.sleep(0.005)


def until_rank_0_waits_at(line):
    while True:
        for record in Path("profiles").glob("*/rank-0.json"):
            place, call, *_ = json.loads(record.read_text())["process"]["last_seen"]
            if call and place[2] == line:
                return
        time.sleep(0.05)
