"""The flame graph that py-spy draws of a running two_ways.py, as Chromium shows it."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
PROGRAM = HERE.parents[1] / "code/lesson14/two_ways.py"
WIDTH = 520  # narrow, so that the labels are over 24 pixels high on a slide
TITLE = 42  # pixels at the top, which hold only the command

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    with subprocess.Popen([sys.executable, PROGRAM, "5000"], cwd=folder) as job:
        try:
            while job.poll() is None and not (folder / "work/two_ways.pid").exists():
                time.sleep(0.2)
            record = f"py-spy record --pid {job.pid} --duration 3 --output flame.svg"
            subprocess.run(record.split(), cwd=folder, check=True)
        finally:
            job.terminate()
    graph = (folder / "flame.svg").read_text()
    height = re.search(r'height="(\d+)"', graph)[1]
    # A label that is cut keeps its function's name, and paler boxes let black be read on red.
    graph = graph.replace("truncate_text_right = false", "truncate_text_right = true")
    graph = graph.replace("</style>", "#frames rect { fill-opacity: 0.55 }</style>")
    (folder / "flame.svg").write_text(graph)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": WIDTH, "height": int(height)}, device_scale_factor=2
        )
        page.goto((folder / "flame.svg").as_uri())
        boxes = {"x": 0, "y": TITLE, "width": WIDTH, "height": int(height) - TITLE}
        page.screenshot(path=HERE / "14_flame_graph.png", clip=boxes)
