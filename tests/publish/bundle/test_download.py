"""Real pip, choosing among small wheels in a folder, for machines unlike this one."""

import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.publish.bundle import download as bundle_download
from pilab.publish.bundle.download import download, unmet
from pilab.publish.bundle.targets import chosen_targets

[PI] = chosen_targets(["pi"], ["3.13"])
[MAC] = chosen_targets(["mac"], ["3.12"])


def names(got):
    return [path.name.partition("-")[0] for path in got.wheels]


@pytest.mark.parametrize(("target", "own"), [(PI, "on_a_pi"), (MAC, "on_a_mac")])
def test_markers_are_judged_for_the_target_at_every_depth(wheel, tmp_path, target, own):
    wheel("on_a_pi", tag="cp313-cp313-manylinux_2_27_aarch64")
    wheel("on_a_mac", tag="cp312-cp312-macosx_11_0_arm64")
    wheel(
        "middle",
        'on_a_pi; platform_machine == "aarch64" and python_version == "3.13"',
        'on_a_mac; sys_platform == "darwin"',
        'absent; python_version < "3.12" or platform_machine == "x86_64"',
    )
    got = download(wheel("app", "middle"), [], target, tmp_path)
    assert names(got) == ["app", "middle", own, "pip"]


@pytest.mark.slow
def test_an_extra_with_no_wheel_for_the_target_is_left_out_and_named(wheel, tmp_path):
    wheel("compiler", tag="cp313-cp313-manylinux_2_27_x86_64")
    wheel("editor")
    app = wheel("app", 'compiler; extra == "fast"', 'editor; extra == "lab"')
    got = download(app, ["fast", "lab"], PI, tmp_path)
    assert (names(got), got.left_out) == (["app", "editor", "pip"], ["fast"])


@pytest.mark.slow
def test_a_needed_package_with_no_wheel_is_named(wheel, tmp_path):
    wheel("too_new", tag="cp313-cp313-manylinux_2_39_aarch64")
    with pytest.raises(PilabError, match=r"(?s)no wheel for 64-bit Raspberry.*too.new"):
        download(wheel("app", "too_new"), [], PI, tmp_path)


@pytest.mark.slow
def test_a_pip_that_judged_markers_by_this_machine_would_be_caught(wheel, tmp_path, monkeypatch):
    plain = tmp_path / "plain_pip.py"
    plain.write_text("import runpy, sys; del sys.argv[1]; runpy.run_module('pip', {}, '__main__')")
    monkeypatch.setattr(bundle_download, "PIP_FOR_TARGET", plain)
    [future_mac] = chosen_targets(["mac"], ["3.99"])
    with pytest.raises(PilabError, match="pip left out later"):
        download(wheel("app", 'later; python_version == "3.99"'), [], future_mac, tmp_path)


def test_with_no_index_the_message_says_to_go_online(wheel, tmp_path):
    (tmp_path / "pip-1.0-py3-none-any.whl").unlink()
    with pytest.raises(PilabError, match="made while online"):
        download(wheel("app"), [], PI, tmp_path)


def test_a_wrong_version_or_a_missing_part_of_an_extra_is_unmet(wheel):
    wheels = [wheel("app", "old>=2", "b[fast]"), wheel("old"), wheel("b", 'c; extra == "fast"')]
    assert unmet("app", wheels, PI) == ["c", "old>=2"]


@pytest.mark.parametrize(
    ("platforms", "pythons", "expected"),
    [
        (["pi"], [], ["linux-aarch64-python3.11", "linux-aarch64-python3.13"]),
        (["Pi, MAC", "pi"], ["3.12.4"], ["linux-aarch64-python3.12", "darwin-arm64-python3.12"]),
        (["x86_64"], ["python3.14"], ["linux-x86_64-python3.14"]),
    ],
)
def test_targets_are_read_as_people_type_them(platforms, pythons, expected):
    assert [target.name for target in chosen_targets(platforms, pythons)] == expected


@pytest.mark.parametrize(
    ("platform", "python", "advice"),
    [("armv7l", "3.11", "64-bit"), ("windows", "3.11", "WSL"), ("pi", "3.9", "from 3.11")],
)
def test_a_target_that_cannot_work_is_refused_with_advice(platform, python, advice):
    with pytest.raises(UsageError, match=advice):
        chosen_targets([platform], [python])
