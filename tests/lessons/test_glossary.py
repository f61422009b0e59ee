"""The glossary holds what the lessons define, and sends the reader to the right lesson."""

import re

import pytest
from markdown_it import MarkdownIt

from pilab.course.lessons import lessons_in
from tests.support.commands import ROOT

GLOSSARY = (ROOT / "lessons/glossary.md").read_text()
ROWS = re.findall(r"^\| \*\*(.+?)\*\* \| (.+) \| (.+) \|$", GLOSSARY, re.MULTILINE)
LESSONS = {lesson.path.name: lesson for lesson in lessons_in(ROOT)}
# What a lesson puts in bold only to stress it. So is anything over four words, or with a full stop.
EMPHASIS = {
    "13": ["30 minutes"],
    "16": ["double the input"],
    "20": ["few, large messages"],
}
# The field's own words, which a learner needs in order to search, whether in bold or not.
STANDARD = """race condition, embarrassingly parallel, SIMD, vectorised, Boolean mask, pipelining,
instruction-level parallelism, latency, just-in-time, SPMD, distributed memory, point-to-point,
blocking, non-blocking, barrier, synchronisation, straggler, buffer methods, pickling, login node,
compute node, allocation, sacct, hardware threads, SMT, hyper-threading, L1, L2, L3, locality,
prefetching, load balancing, round-robin, granularity, starvation, associative, variance reduction,
self time, inclusive time, interquartile range, resident set size"""


def bold_in(markdown):
    for token in MarkdownIt("gfm-like", {"linkify": False}).parse(markdown):
        parts = token.children or []
        for start in (at for at, part in enumerate(parts) if part.type == "strong_open"):
            end = next(at for at in range(start, len(parts)) if parts[at].type == "strong_close")
            yield " ".join(" ".join(part.content for part in parts[start:end]).split())


def stems(text):
    """The words without their endings, so that `pickles` finds `Pickling`."""
    words = re.findall(r"[\w%]+", text.lower())
    return " ".join(re.sub(r"(?<=\w{3})(ing|ed|es|e|s)$", "", word) for word in words)


def names_of(term):
    """`Paced cluster` is also found as `paced`, and `L1, L2, L3` as each of them."""
    parts = re.split(r", | \(|\) ?", term)
    return {stems(name) for name in (term, term.rpartition(" ")[0], *parts) if name}


def undefined(lesson_text, emphasis=()):
    defined = {name for term in bold_in(GLOSSARY) for name in names_of(term)}
    return [
        term
        for term in bold_in(lesson_text)
        if len(term.split()) <= 4 and term[-1] not in ".:,"
        if term not in emphasis and stems(term) not in defined
    ]


@pytest.mark.parametrize("name", LESSONS)
def test_every_term_in_bold_is_in_the_glossary(name):
    assert not undefined(LESSONS[name].text, EMPHASIS.get(f"{LESSONS[name].number:02}", ()))


def test_a_new_term_is_noticed_but_a_label_or_a_power_is_not():
    text = "**Time:** a **work\nstealer** takes `2**3 + 2**4` **tasks**.\n\n| **Roofline** |\n|-|"
    assert undefined(text) == ["work stealer", "Roofline"]


def test_the_standard_terms_are_there():
    words = f" {stems(GLOSSARY)} "
    assert not [term for term in STANDARD.split(",") if f" {stems(term)} " not in words]


def test_terms_are_in_order_and_stand_once():
    terms = [term.lower().replace("-", " ") for term, *_ in ROWS]
    assert terms == sorted(set(terms))
    assert len(terms) == GLOSSARY.count("\n|") - 2


def test_each_term_occurs_in_the_lessons_that_it_links_to():
    words = {name: f" {stems(lesson.text)} " for name, lesson in LESSONS.items()}
    for term, meaning, links in ROWS:
        names = names_of(term) | set(map(stems, bold_in(meaning)))
        for number, lesson in re.findall(r"\[(\d\d)\]\((.+?)\)", links):
            assert lesson.startswith(number)
            assert any(f" {name} " in words[lesson] for name in names), (term, lesson)
