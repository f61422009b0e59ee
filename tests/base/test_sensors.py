"""Sample readings in the formats that Raspberry Pi OS documents. No Pi was used."""

import pytest

from pilab.base.sensors import Readings, read_sensors

MODEL = "Raspberry Pi 4 Model B Rev 1.4"
FILES = {
    "firmware/devicetree/base/model": MODEL + "\0",
    "class/thermal/thermal_zone0/temp": "81354\n",
    "devices/system/cpu/cpu0/cpufreq/scaling_cur_freq": "1800000\n",
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def read(files, vcgencmd=None):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        if vcgencmd:
            (tmp_path / "vcgencmd").write_text(f"#!/bin/sh\n{vcgencmd}\n")
            (tmp_path / "vcgencmd").chmod(0o755)
        return read_sensors(tmp_path)

    return read


def test_a_throttled_pi_gives_the_firmwares_clock_and_not_the_kernels(read):
    firmware = "[ $1 = get_throttled ] && echo throttled=0x50005 || echo 'frequency(48)=600000000'"
    assert read(FILES, firmware) == Readings(MODEL, 81.354, 600, 0x50005)


def test_a_pi_that_was_never_throttled_says_zero(read):
    assert read(FILES, "echo throttled=0x0").throttled == 0


def test_throttling_is_unknown_when_vcgencmd_is_refused(read):
    refusal = 'echo "Can\'t open device file: /dev/vcio"; exit 255'
    assert read(FILES, refusal) == Readings(MODEL, 81.354, 1800, None)


def test_without_vcgencmd_the_kernels_alarm_still_shows_under_voltage(read):
    assert read({**FILES, "class/hwmon/hwmon2/in0_lcrit_alarm": "1\n"}).throttled == 1


def test_a_machine_without_sensors_gives_nothing_rather_than_zero(read):
    assert read({"class/thermal/thermal_zone0/temp": ""}) == Readings()
