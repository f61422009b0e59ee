"""The site is built, and each browser is started, as seldom as can be."""

import pytest

from pilab.publish.site.build import site_of
from tests.support.commands import ROOT
from tests.support.tabs import BROWSERS, tab_in

# A test that opens every page or slide. CI runs it in Chromium, and .ci/rare in Firefox too.
sweep = pytest.mark.parametrize(
    "tab", ["chromium", pytest.param("firefox", marks=pytest.mark.rare)], indirect=True
)


@pytest.fixture(scope="session")
def site():
    return site_of(ROOT)


@pytest.fixture(scope="session")
def instructors_site():
    return site_of(ROOT, instructor=True)


@pytest.fixture(scope="session")
def site_folder(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("web") / "my site"
    for name, content in site.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(scope="module", params=BROWSERS)
def tab(request, site_folder):
    with tab_in(request.param, site_folder) as tab:
        yield tab
