import pytest

from pilab.base.reading import BadText, read_source, read_text, refuse_odd_spaces

TEXT = "x = 1\ntitle = 'Café'\n"


@pytest.mark.parametrize("read", [read_text, read_source])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_mark_or_another_line_ending_changes_nothing(tmp_path, read, encoding, ending):
    (path := tmp_path / "file").write_bytes(TEXT.replace("\n", ending).encode(encoding))
    assert read(path) == TEXT


@pytest.mark.parametrize("read", [read_text, read_source])
@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [(TEXT, "cp1252", "line 2"), (TEXT, "utf-16", "UTF-16"), ("x = 1", "utf-16-le", "UTF-16")],
)
def test_another_encoding_is_named(tmp_path, read, text, encoding, cause):
    (path := tmp_path / "file").write_bytes(text.encode(encoding))
    with pytest.raises(BadText, match=f"{cause}.*Save it as UTF-8"):
        read(path)


def test_python_source_may_name_its_own_encoding(tmp_path):
    (path := tmp_path / "old.py").write_bytes(f"# coding: latin-1\n{TEXT}".encode("latin-1"))
    assert read_source(path).endswith(TEXT)


@pytest.mark.parametrize(("space", "name"), [("\xa0", "non-breaking"), ("\u200b", "zero width")])
def test_an_odd_space_is_shown_where_it_stands(space, name):
    refuse_odd_spaces(TEXT, "job.sh")
    with pytest.raises(BadText, match=f"(?s)Line 6 of job.sh has a {name}.*#SBATCH<HERE>-n 2"):
        refuse_odd_spaces(f"#!/bin/sh\n#SBATCH{space}-n 2\n", "job.sh", first_line=5)
