import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pilab.base.errors import UsageError
from pilab.mpi.hosts import Host, allocated_hosts, chosen_hosts, parse_hosts, place_ranks

TWO = [Host("node01", 4), Host("node02", 2)]


@pytest.fixture(autouse=True)
def outside_slurm(monkeypatch):
    monkeypatch.delenv("SLURM_JOB_NODELIST", raising=False)


@pytest.mark.parametrize(
    "content",
    [
        b"node01 slots=4\nnode02 slots=2\n",
        b"node01:4\nnode02:2",
        b"\xef\xbb\xbfnode01:4\r\nnode02 slots=2\r\n",
        b"# the shelf; two, for now\n\n  node01\tslots = 4  # a Pi 5\n\nnode02 : 2\n#node03\n",
        b"NODE01 Slots=4 max_slots=8\rNode02 max-slots=2\r",
        b"node01:3\nnode02\nnode01\nnode02\n",
        b"node01:4, node02:2;\n",
        "node01\xa0slots=4\xa0\nnode02:2 # a\u200bb".encode(),
    ],
)
def test_a_host_file_is_read_as_people_write_it(tmp_path, content):
    (tmp_path / "hosts").write_bytes(content)
    assert chosen_hosts(None, tmp_path / "hosts") == TWO


def test_bare_names_addresses_and_slurm_ranges_are_hosts():
    names = [host.name for host in chosen_hosts("pi.local, 10.0.0.2,n[08-10,3]", None)]
    assert names == ["pi.local", "10.0.0.2", "n08", "n09", "n10", "n3"]


def test_a_list_keeps_the_first_spelling_of_each_name():
    assert parse_hosts("Pi[1-2],pi1", "nodes") == [Host("Pi1", 2), Host("Pi2")]


def test_no_option_means_no_hosts():
    assert chosen_hosts(None, None) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("-oProxyCommand=x", "not a host name"),
        ("a,--help", "not a host name"),
        ("$(id)", "not a host name"),
        ("a|b", "not a host name"),
        ("a\x1b[2J", "not a host name"),
        ("node01,4", "not a host name"),
        ("pi@node01", "user name"),
        ("10.0.0.1 node01", "cannot use 'node01'"),
        ("a:0", "whole number from 1"),
        ("a slots=four", "whole number from 1"),
        ("a:2 slots=4", "twice"),
        ("n[3-1]", "range"),
        ("n[1-999999999]", "at most 1024"),
        ("a:99999", "at most"),
        (" , # nothing", "names no host"),
        ("a\nb c\n", "line 2"),
        ("a\nnode\xa001\n", "Line 2 of --hosts has a non-breaking space"),
        ("node01\u200b:4", "zero width space"),
    ],
)
def test_what_is_not_a_host_is_refused_with_its_cause(text, cause):
    with pytest.raises(UsageError, match=cause):
        chosen_hosts(text, None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), ("a".encode("utf-16"), "UTF-8"), (b"a\n" * 600_000, "over 1 MB")],
    ids=["missing", "utf-16", "huge"],
)
def test_a_file_that_cannot_be_a_host_file_is_refused(tmp_path, content, cause):
    if content:
        (tmp_path / "hosts").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        chosen_hosts(None, tmp_path / "hosts")


@pytest.mark.parametrize("unit", ["[", "a[1]", "a ", "[1,"])
def test_a_huge_line_is_refused_at_once(unit):
    started = time.process_time()
    with pytest.raises(UsageError):
        parse_hosts(unit * 200_000, "hosts")
    assert time.process_time() - started < 2


def test_a_list_and_a_file_together_are_refused(tmp_path):
    with pytest.raises(UsageError, match="not both"):
        chosen_hosts("a", tmp_path)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text("ab1-_.,:;=[] \n#$`'\"/@", max_size=12))
def test_no_accepted_name_can_be_an_option_or_shell_text(text):
    try:
        hosts = parse_hosts(text, "hosts")
    except UsageError:
        return
    assert all(host.name[0] != "-" and set(host.name) <= set("ab1-_.") for host in hosts)


def test_ranks_fill_stated_slots_and_are_dealt_round_bare_names():
    assert place_ranks(TWO, 3) == {"node01": 3}
    assert place_ranks(TWO, 7) == {"node01": 5, "node02": 2}
    assert place_ranks([Host("a"), Host("b"), Host("c")], 4) == {"a": 2, "b": 1, "c": 1}


def test_a_slurm_job_gives_its_nodes_and_allows_no_others(monkeypatch):
    monkeypatch.setenv("SLURM_JOB_NODELIST", "Pi[01-02,07],big")
    monkeypatch.setenv("SLURM_JOB_CPUS_PER_NODE", "4(x3),2")
    assert allocated_hosts() == [Host("Pi01", 4), Host("Pi02", 4), Host("Pi07", 4), Host("big", 2)]
    assert chosen_hosts("pi07:2", None) == [Host("Pi07", 2)]
    with pytest.raises(UsageError, match="not pi03"):
        chosen_hosts("pi01,pi03", None)
