from rich.console import Console

from pilab.cli.tables import TableRow, show_table


def shown(capsys, headings, rows, **options):
    show_table(headings, [TableRow(row) for row in rows], **options)
    return capsys.readouterr().out.splitlines()


def test_columns_line_up_around_wide_letters_and_lines_across_the_table(capsys):
    rows = [["日本", "1"], "a line that is wider than the table", ["x", "1,000"]]
    assert shown(capsys, ["Name", "N"], rows, left=[0]) == [
        "Name      N",
        "日本      1",
        "a line that is wider than the table",
        "x     1,000",
    ]


def test_a_cell_stays_text(capsys):
    assert shown(capsys, ["A"], [["[red]\x1b[2J"]]) == ["           A", r"[red]\x1b[2J"]


def test_only_a_last_column_that_may_be_cut_is_cut(capsys, monkeypatch):
    monkeypatch.setattr("pilab.cli.tables.console", Console(width=40))
    rows = [["1", "x" * 60]]
    assert shown(capsys, ["N", "Code"], rows)[1] == "1  " + "x" * 60
    assert shown(capsys, ["N", "Code"], rows, cut_last=True)[1] == "1  " + "x" * 34 + "..."
