import pytest

from pilab.base.processes import Finished, run
from pilab.mpi.hosts import Host
from pilab.mpi.remote import login_fault, run_on
from tests.support.commands import require


def test_an_sshd_that_turns_a_class_away_is_told_from_other_faults():
    said = "kex_exchange_identification: read: Connection reset by peer"
    fault = login_fault(Host("node01"), Finished(255, "", said, 0.1, False))
    assert "too many" in fault.cause and "pilab pis setup" in fault.fix


def test_a_host_that_is_slow_to_greet_is_not_called_down():
    said = "Connection timed out during banner exchange\nConnection to node01 port 22 timed out"
    fault = login_fault(Host("node01"), Finished(255, "", said, 5.0, False))
    assert "busy" in fault.cause and "down" not in fault.cause


@pytest.mark.slow
@pytest.mark.parametrize(("timeout", "patience"), [(7, 5), (600, 150)])
def test_a_longer_time_limit_lets_ssh_wait_longer_for_a_login(monkeypatch, timeout, patience):
    def only_show_settings(words, timeout):
        return run([words[0], "-G", *words[1:]], timeout=60)

    require("ssh")
    monkeypatch.setattr("pilab.mpi.remote.run", only_show_settings)
    settings = run_on(Host("127.0.0.2"), ["true"], timeout).stdout.splitlines()
    assert {f"connecttimeout {patience}", f"serveraliveinterval {patience}"} <= set(settings)
