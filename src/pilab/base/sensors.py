"""A machine's model, temperature, clock and, on a Raspberry Pi, its record of throttling.

Only the standard library is used, so that this runs on a node whose packages are broken.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from pilab.inside.machine import read_setting

# Bits of `vcgencmd get_throttled`. Shifted by SINCE_BOOT, each says that it has ever been so.
UNDER_VOLTAGE = 0b0001
HELD_BACK = 0b1110  # clock capped, throttled, or at the soft temperature limit
SINCE_BOOT = 16


@dataclass(frozen=True)
class Readings:
    """The readings of one machine. A sensor that cannot be read gives None, never zero."""

    pi_model: str | None = None
    celsius: float | None = None
    megahertz: float | None = None
    throttled: int | None = None  # the bits above


def read_sensors(sys_folder: Path = Path("/sys")) -> Readings:
    model = read_setting(sys_folder / "firmware/devicetree/base/model").rstrip("\0")
    is_pi = model.startswith("Raspberry Pi")
    millidegrees = _number(sys_folder / "class/thermal/thermal_zone0/temp")
    # The kernel knows the clock that it asked for; only the firmware knows what it got.
    hertz = _firmware("measure_clock", "arm") if is_pi else None
    kilohertz = _number(sys_folder / "devices/system/cpu/cpu0/cpufreq/scaling_cur_freq")
    throttled = _firmware("get_throttled") if is_pi else None
    if is_pi and throttled is None:
        alarms = sys_folder.glob("class/hwmon/hwmon*/in0_lcrit_alarm")
        throttled = UNDER_VOLTAGE if any(map(_number, alarms)) else None
    return Readings(
        pi_model=model if is_pi else None,
        celsius=None if millidegrees is None else millidegrees / 1000,
        megahertz=hertz / 1e6 if hertz else kilohertz / 1000 if kilohertz else None,
        throttled=throttled,
    )


def _number(path: Path) -> int | None:
    text = read_setting(path)
    return int(text) if re.fullmatch("-?[0-9]+", text) else None


def _firmware(*question: str) -> int | None:
    """The number in an answer such as throttled=0x50005 or frequency(48)=1500398464."""
    try:
        answer = subprocess.run(["vcgencmd", *question], capture_output=True, timeout=2).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.fullmatch(rb"(?:throttled|frequency\(\d+\))=(0x[0-9a-f]+|[1-9]\d*)\s*", answer)
    return int(match[1], 0) if match else None
