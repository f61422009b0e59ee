import pytest

from pilab.base.errors import UsageError
from pilab.base.processes import run
from pilab.pis.access import ssh_config
from pilab.pis.description import Pi, read_description, write_description
from tests.support.commands import require


def test_a_new_file_reads_back_and_is_never_overwritten(pilab, tmp_path):
    path = str(tmp_path / "c.toml")
    said = pilab("pis", "new", path, "--nodes", "4", "--learners", "12", "--course", "half-day")
    cluster = read_description(tmp_path / "c.toml")
    assert (cluster.head, cluster.nodes[-1].name) == (Pi("head", "192.168.77.10"), "node04")
    assert (cluster.learners, cluster.course_folder().name) == (12, "half-day")
    assert said.count("pilab pis card") == 5
    assert "is there already" in pilab("pis", "new", path, status=2)
    assert "from 1 to 64" in pilab("pis", "new", f"{path}2", "--nodes", "0", status=2)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("learners =", "Learners=").replace("node01", "Node01"),
        lambda text: text.replace("browser_seats", "browser-seats").replace('19"', '19.pub"'),
    ],
)
def test_other_ways_to_save_the_file_mean_the_same(file, described, saved):
    file.write_bytes(saved(file.read_text()).encode())
    assert read_description(file) == described


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("learners = 3", "learner = 3", "Did you mean `learners`"),
        ("learners = 3", 'learners = "3"', "with no quotes"),
        ("learners = 3", "learners\xa0= 3", "non-breaking space"),
        ("version = 1", "version = 2\nnew = 1", "newer pilab"),
        ('"admin"', '"a; reboot"', "`admin` cannot be"),
        ('"admin"', '"root"', "`admin` cannot be"),
        ('"admin"', '"seat01"', "`admin` cannot be"),
        ('"admin"', '"andré"', "`admin` cannot be"),
        ('"id_ed25519"', '"~nobody-here/key"', "no such user"),
        ('"id_ed25519"', r'"a\u0000"', "`key` cannot be"),
        ('"head.local"', '"http://head.local"', "a name or an address alone"),
        ('"192.168.77.11"', "192.168.77.11", "not TOML"),
        ('"192.168.77.11"', '"192.168.77.12"', "same name or address"),
        ('"192.168.77.11"', '"192.168.77.011"', "cannot have the address"),
        ("node01", '"$(reboot)"', "cannot be a Pi's name"),
        ("node01 = ", "learners = 4\nnode01 = ", "Move it above"),
        ("node0", "# node0", "a head and 1 to 64 nodes"),
    ],
)
def test_a_mistake_is_named(file, old, new, message):
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(UsageError, match=message):
        read_description(file)


@pytest.mark.parametrize("is_on_switch", [True, False])
def test_ssh_goes_through_the_head_only_from_off_the_switch(described, tmp_path, is_on_switch):
    require("ssh")
    path = tmp_path / "ssh config"
    path.write_text(ssh_config(described, path, is_on_switch))
    head, node = (run(["ssh", "-GF", path, name], timeout=30).stdout for name in ("head", "node01"))
    assert f"hostname {'192.168.77.10' if is_on_switch else 'head.local'}\n" in head
    assert "hostname 192.168.77.11\n" in node and "user admin\n" in node
    assert ("proxycommand" in node) != is_on_switch


def test_a_new_file_replaces_no_link_and_takes_no_path_that_it_cannot_hold(tmp_path):
    (tmp_path / "link.toml").symlink_to("unplugged/c.toml")
    with pytest.raises(UsageError, match="is there already"):
        write_description(tmp_path / "link.toml", 1, 1, False, None)
    with pytest.raises(UsageError, match="not UTF-8"):
        write_description(tmp_path / "c.toml", 1, 1, False, tmp_path / "caf\udce9")
