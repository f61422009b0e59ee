"""The profile's page, in a real browser."""

import contextlib
import json
import re

import pytest

from pilab.measure.profile.planning import plan
from pilab.measure.profile.run import run_profile
from tests.support.browser import chromium, watched_page

pytestmark = pytest.mark.slow
MARKUP = '"></a></td></script><img src=x onerror=alert(1)>'
SOURCE = f"""\
import time
from mpi4py import MPI
def slow():
    time.sleep(1.5 * MPI.COMM_WORLD.rank)  # {MARKUP}
def quick():
    time.sleep(0.2)
def meet():
    MPI.COMM_WORLD.Barrier()
slow()
meet()
quick()
MPI.COMM_WORLD.irecv().wait() if MPI.COMM_WORLD.rank else MPI.COMM_WORLD.send(b"x" * 99, 1, tag=4)
"""
BLUE, ORANGES = [86, 180, 233], ([230, 159, 0], [242, 197, 102])


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "<b>job.py").write_text(SOURCE)
    with contextlib.chdir(folder):
        summary = run_profile(plan("<b>job.py", [MARKUP], 2))
    address = (summary.folder / "profile.html").as_uri()
    with chromium() as browser, watched_page(browser, address) as page:
        page.goto(address)
        yield page


@pytest.fixture
def page(opened):
    opened.reload()
    return opened


def test_hot_lines_are_shaded_and_text_stays_text(page):
    def shade(line):
        style = "row => getComputedStyle(row).backgroundColor"
        return float(re.findall(r"[\d.]+", page.locator(f"#f0-{line}").evaluate(style))[3])

    assert shade(4) > shade(6) > 0
    kinds = [page.locator(f"#f0-{line}").get_attribute("class") for line in (8, 9, 10)]
    assert kinds == ["mpi", "work", "mpi"]
    assert MARKUP in page.locator("#f0-4").inner_text() and page.locator("img, b").count() == 0


def test_the_timeline_shows_the_wait_beside_the_work_and_zooms_to_it(page):
    canvas = page.locator("#timeline")
    width = canvas.bounding_box()["width"]

    def colours(lane):
        pixels = canvas.evaluate(
            "(c, y) => [...c.getContext('2d').getImageData(0, y, c.width, 1).data]", 26 + 30 * lane
        )
        return [pixels[at : at + 3] for at in range(0, len(pixels), 4)]

    waiting = [x for x, colour in enumerate(colours(0)) if colour == BLUE]
    middle = waiting[len(waiting) // 2]
    assert colours(1)[middle] in ORANGES
    canvas.hover(position={"x": middle, "y": 67})
    assert MARKUP in page.locator("#timeline-readout").inner_text()
    canvas.hover(position={"x": middle, "y": 37})
    assert "in Barrier" in page.locator("#timeline-readout").inner_text()
    canvas.hover(position={"x": 5, "y": 37})
    assert page.locator("#timeline-readout").inner_text() == ""
    for _ in range(3):
        canvas.dblclick(position={"x": middle, "y": 37})
    assert colours(0).count(BLUE) > 0.8 * width > len(waiting)
    page.get_by_text("Whole run").click()
    assert colours(0).count(BLUE) == len(waiting)


def test_a_message_is_an_arrow_on_the_timeline(page):
    data = json.loads(page.locator("#timeline-data").text_content())
    ((sent, sender, received, receiver, label),) = data["messages"]
    assert (sender, receiver) == (0, 1) and 1.5 < sent < received
    assert re.fullmatch(r"line 12, 1\d\d bytes, tag 4", label)
    assert page.locator("#timeline-range").inner_text().endswith("with 1 message")


def test_a_flame_graph_zooms_searches_and_leads_to_the_source(page):
    graph = page.locator("details[open]")
    slow, quick = (graph.locator(".flame a", has_text=name) for name in ("slow (", "quick ("))
    assert slow.bounding_box()["width"] > quick.bounding_box()["width"] > 0
    page.locator("#flame-search").fill("QUICK")
    assert graph.locator(".found").count() == 2  # the function, and the line that calls it
    share = float(graph.locator(".matches").inner_text().partition("%")[0])
    assert f", {share:.1f}%" in graph.locator(".found").first.get_attribute("title")
    slow.click()
    whole = graph.locator(".flame").bounding_box()["width"]
    assert slow.bounding_box()["width"] == pytest.approx(whole, abs=1) and not quick.is_visible()
    graph.locator(".source-link").click()
    assert MARKUP in page.locator("tr:target").inner_text()
    graph.get_by_text("Zoom out").click()
    assert quick.is_visible()
