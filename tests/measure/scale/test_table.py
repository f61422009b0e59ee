import resource

import pytest

from pilab.base.errors import PilabError
from pilab.measure.scale.laws import ScaleRun, Study
from pilab.measure.scale.table import MAX_BYTES, append_run, new_csv, read_study


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8", **options):
        (tmp_path / "study.csv").write_bytes(text.encode(encoding))
        return read_study(tmp_path / "study.csv", **options)

    return from_text


def test_a_stored_study_reads_back_with_its_command_kept_as_text(tmp_path):
    runs = [ScaleRun(1, 2.5, cores=1), ScaleRun(4, None, "timed out", cores=2)]
    study = Study(runs, True, '=cmd "a,b";c', True, "One thread.", 0.14)
    with new_csv(path := tmp_path / "study.csv"):
        for run in runs:
            append_run(path, study, run)
    assert read_study(path) == Study(runs, True, "'" + study.command, True, "One thread.", 0.14)


@pytest.mark.parametrize(
    "text",
    [
        "ranks,seconds\n1,1234.5\n2,1.25\n",
        "\ufeffRanks , SECONDS\r\n1, 1234.5\r\n\r\n2, 1.25\r\n,\r\n",
        "sep=;\nMy study;\nranks;seconds\n1;1.234,50\n2;1,250\n",
        'ranks,seconds,note\r1.00,"1,234.50",slow?\r2.00,1.25E+00\r',
        'ranks,seconds\n1,"1234,5"\n# again\nranks,seconds\n2,"1,25"',
        "\tseconds\tranks\n\t1234.5\t1\n\t1.25\t2\n",
    ],
)
def test_a_spreadsheets_spelling_gives_the_same_runs(read, text):
    assert read(text).runs == [ScaleRun(1, 1234.5), ScaleRun(2, 1.25)]


def test_a_failed_runs_time_is_never_used(read):
    assert read("ranks,seconds,status\n1,0.1,Crashed\n1,5,OK").runs == [
        ScaleRun(1, None, "crashed"),
        ScaleRun(1, 5),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no row has the headings"),
        ("ranks,seconds\n", "no runs"),
        ("ranks,seconds,seconds\n1,2,3", "two columns"),
        ("ranks,seconds\n1,2,5", "line 2 has more cells"),
        ("ranks;seconds\n1;1,234", "decimals or thousands"),
        ("ranks;seconds\r\n1;1.204\r\n2;640\r\n4;352", "line 2, the point in '1.204' could"),
        ("ranks;seconds\n1;2.408\n2;1.250", "decimals or thousands"),
        ("ranks\tseconds\n2\t640\n1\t1.204", "line 3, the point in '1.204' could"),
        ("ranks,seconds\n1,1.204\n2,640", "decimals or thousands"),
        ("ranks,seconds\n1,2\xa0s", "Line 2 .* non-breaking space"),
        ("ranks\xa0seconds\n1\xa02", "Line 1 .* non-breaking space"),
        ("ranks,seconds,status\n1,2,ok\u200b", "Line 2 .* zero width space"),
        ("ranks;seconds\n1;1.784.151", "on line 2, `seconds`"),
        ("ranks;seconds\n1;0.912345\n2;1784151", "on line 3, `seconds`"),
        ("ranks,seconds\n#DIV/0!,4\n2,2", "on line 2, `ranks`"),
        ("ranks,seconds\n1,nan", "on line 2, `seconds`"),
        ("ranks,seconds\n1,0", "on line 2, `seconds`"),
        ("ranks,seconds\n1,", "on line 2, `seconds`"),
        ("ranks,seconds\n1,2\nTotal,2", "on line 3, `ranks` is 'Total'"),
        ("ranks,seconds,command\n1,2,a\n2,1,b", "one study in each file"),
        ("ranks,seconds,scaling\n1,2,medium", "strong or weak"),
        ("ranks,seconds,format\n1,2,pilab-scale-2", "newer pilab"),
        pytest.param("\n" * (MAX_BYTES + 1), "over 10 MB", id="huge"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(PilabError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("ranks;seconds\n1;1.204\n2;640,5", [1204, 640.5]),
        ("ranks;seconds\n1;1204\n2;640", [1204, 640]),
        ("ranks;seconds\n1;1.2040\n2;1.001", [1.204, 1.001]),
        ("ranks;seconds\n1;1.204\n2;0.640", [1.204, 0.64]),
        ("ranks;seconds\xa0\n1;1\u202f204\n2;\xa0640", [1204, 640]),
        ("ranks,seconds\n1,120\n2,60.125", [120, 60.125]),
    ],
)
def test_a_mark_is_read_as_the_rest_of_its_column_shows(read, text, times):
    assert [run.seconds for run in read(text).runs] == times


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_named_as_the_cause(read, encoding):
    with pytest.raises(PilabError, match="is not UTF-8 text"):
        read("Café\nranks,seconds\n1,2\n", encoding)


def test_a_row_that_does_not_fit_on_the_disk_leaves_no_part_of_itself(tmp_path):
    with new_csv(path := tmp_path / "study.csv"):
        append_run(path, Study([]), ScaleRun(1, 25.0))
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + len("2,1"), limits[1]))
        try:
            with pytest.raises(OSError, match=r"study\.csv"):
                append_run(path, Study([]), ScaleRun(2, 12.5))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert read_study(path).runs == [ScaleRun(1, 25.0)]


def test_weak_applies_only_to_a_file_that_does_not_say_otherwise(read):
    assert read("ranks,seconds\n1,2", weak=True).weak
    with pytest.raises(PilabError, match="Leave out --weak"):
        read("ranks,seconds,scaling\n1,2,strong", weak=True)


def test_a_file_that_one_study_is_writing_is_refused_to_another(tmp_path):
    with new_csv(path := tmp_path / "study.csv") as kept:
        append_run(path, Study([]), ScaleRun(1, 2.5))
        with pytest.raises(PilabError, match="Another study"), new_csv(path):
            pass
        assert (kept, read_study(path).runs) == (None, [ScaleRun(1, 2.5)])
    with new_csv(path) as kept:
        assert read_study(kept).runs == [ScaleRun(1, 2.5)]


def test_a_study_without_the_later_columns_reads_whole(read):
    old = "ranks,seconds,status,cores,round,scaling,clock,command,format\n"
    old += "2,0.694403,ok,2,1,weak,program,python pi.py,pilab-scale-1\n"
    assert read(old) == Study([ScaleRun(2, 0.694403, cores=2)], True, "python pi.py", True)
