import pytest

from pilab.pis.description import read_description, write_description


@pytest.fixture
def file(tmp_path):
    """The file of a head and two nodes, whose key lies beside it and not in anyone's home."""
    path = tmp_path / "my cluster.toml"
    write_description(path, nodes=2, learners=3, browser_seats=False, course=None)
    path.write_text(path.read_text().replace("~/.ssh/", ""))
    return path


@pytest.fixture
def described(file):
    return read_description(file)
