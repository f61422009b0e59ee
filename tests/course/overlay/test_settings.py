import datetime

import pytest

from pilab.base.errors import UsageError
from pilab.course.overlay.settings import read_settings
from tests.support.courses import SITE, write_course


def settings_of(folder, text):
    return read_settings(write_course(folder, text), range(9), range(1, 5))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SITE.replace("\n", "  # a note\r\n\r\n"),
        SITE.replace("title", "Title").replace("[cluster]", "[Cluster]"),
        SITE.replace('["red", "green", "blue"]', '"red, green blue"'),
        SITE.replace("[0, 2,", '["00",\n "02",').replace('["export OURS=1"]', '"export OURS=1"'),
    ],
)
def test_a_file_as_people_type_it_reads_as_a_clean_one(tmp_path, text):
    assert settings_of(tmp_path, text) == settings_of(tmp_path, SITE)


def test_ranges_of_nodes_times_and_defaults(tmp_path):
    settings = settings_of(tmp_path, '[cluster]\nnodes = "pi[08-09, 11],Big"')
    assert settings.cluster.nodes == ("pi08", "pi09", "pi11", "Big")
    assert (settings.route.start, settings.route.lessons) == (datetime.time(9), tuple(range(9)))


@pytest.mark.parametrize("written", ['"8:30"', '"08.30"', "08:30:00"])
def test_a_time_of_day_as_people_write_it(tmp_path, written):
    assert settings_of(tmp_path, f"start = {written}").route.start == datetime.time(8, 30)


def test_a_non_breaking_space_does_no_harm_in_the_title_or_a_comment(tmp_path):
    assert settings_of(tmp_path, 'title = "Vite\xa0!"  # a\xa0note').route.title == "Vite !"


def test_a_title_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "course.toml").write_bytes('title = "Café"'.encode("cp1252"))
    with pytest.raises(UsageError, match="not UTF-8 text: line 1"):
        read_settings(tmp_path, [0], [])


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("lessons", "lesons", "`lesons`.*mean `lessons`"),
        ("partition", "partiton", "mean `partition`"),
        ("1, 5, 7", "1,\n 5,\n 77", "77.*Choose from 0 to 8"),
        ("5, 7", "5, 5", "5 twice"),
        ("[0, 2,", "[00, 02,", "no 0 in front"),
        ("[0, 2, 1, 5, 7]", "[]", "`lessons` is empty"),
        ("[0, 2, 1, 5, 7]", "3", "`lessons` cannot be 3"),
        ('"teach"', "\u201cteach\u201d", "straight"),
        ('"ws42"', '"a; rm b"', "no name"),
        ('"green"', "7", "`nodes` cannot be .*nodes = "),
        ("[cluster]\n", "", "below the line"),
        ('account = "ws42"', "exercises = [1]", "above the line"),
        ("lessons", 'start = "soon"\nlessons', "`start` is 'soon'"),
        ("lessons", "version = 2\nnew_key = 1\nlessons", "newer pilab"),
        ("[0, 2,", "[true, 2,", "`lessons` cannot be"),
        ("lessons", "Title = 'Two'\nlessons", "`title` is given twice"),
        ('"green"', '"red"', "`nodes` has red twice"),
        ('"green"', '"$(reboot)"', "`nodes`: .*not a host name"),
        ("lessons = ", "lessons =\xa0", "Line 2 of .*non-breaking space"),
        ("export OURS", "export\xa0OURS", "Line 8 of .*non-breaking space"),
    ],
)
def test_a_wrong_key_or_value_is_named(tmp_path, old, new, says):
    with pytest.raises(UsageError, match=says):
        settings_of(tmp_path, SITE.replace(old, new))
