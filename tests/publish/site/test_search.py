"""What the search's index holds, and where the site's links lead."""

import json
import re

import pytest

from pilab.course.exercises import exercises_in
from pilab.course.material import source_files
from tests.support.commands import ROOT


@pytest.fixture(scope="module")
def index(site):
    return json.loads(site.files["assets/search-index.js"].partition(b"=")[2].rstrip(b";\n"))


def statements_of(answer):
    """The lines of a program that do something with MPI or NumPy, and so could give it away."""
    lines = (line.strip() for file in source_files(answer) for line in file.read_text().split("\n"))
    return {line for line in lines if len(line) > 45 and re.search(r"(comm|np)\.\w+\(", line)}


def test_no_program_starter_or_solution_can_be_found(index):
    assert not [entry for entry in index if entry["address"].startswith("code/")]
    text = " ".join(entry["text"] for entry in index)
    programs = [file for each in exercises_in(ROOT) for file in (each.starter, each.solution)]
    statements = set().union(*map(statements_of, programs))
    assert len(statements) > 30 and not [line for line in statements if line in text]


def test_each_remedy_stands_alone(index):
    remedies = [entry for entry in index if entry["fix"]]
    leaning = re.compile(r"(The same|Likewise|As above|See above)\W*$")
    assert len(remedies) > 50
    assert not [
        each for each in remedies if leaning.match(each["text"]) or leaning.match(each["fix"])
    ]


def test_every_link_opens_a_rendered_page(site):
    pages = {name: page.decode() for name, page in site.files.items() if name.endswith(".html")}
    links = {link for page in pages.values() for link in re.findall(r'<a href="([^"#?]+)', page)}
    assert not [link for link in links if "://" not in link and not link.endswith(".html")]
    assert "<table>" in pages["code/patterns/README.md.html"]
