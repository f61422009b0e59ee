import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from pilab.base.text import in_spans, printable, spreadsheet_cell


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(max_codepoint=0x2100)))
def test_no_text_can_act_on_a_terminal_or_a_spreadsheet(text):
    assert {c for c in printable(text) if unicodedata.category(c) == "Cc"} <= {"\n", "\t"}
    assert not spreadsheet_cell(text).lstrip().startswith(("=", "+", "-", "@"))


def test_ordinary_text_in_any_script_is_unchanged():
    assert spreadsheet_cell("Zoë 李雷 مريم a-b") == "Zoë 李雷 مريم a-b"


def test_numbers_are_listed_in_spans():
    assert in_spans([80, 2, 0, 1, 7, 8]) == "0 to 2, 7, 8 and 80"
    assert [in_spans(range(count)) for count in range(4)] == ["", "0", "0 and 1", "0 to 2"]
