import importlib.util
import os

import pytest

from pilab.pis.access import known_hosts
from tests.pis.imager import KERNEL_LINE, USER_DATA, write_stock_card

pytestmark = pytest.mark.slow  # It needs the `pis` extra, which `make test` does not install.


def settings(path):
    import yaml

    return yaml.safe_load(path.read_text())


@pytest.fixture
def boot(tmp_path):
    if not importlib.util.find_spec("yaml"):
        pytest.skip("not installed: the pis extra")
    return write_stock_card(tmp_path / "bootfs")


@pytest.fixture
def card(pilab, file, boot):
    return lambda name, status=0: pilab("pis", "card", str(file), name, str(boot), status=status)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_card_gets_its_name_address_and_key_and_keeps_the_imagers_settings(card, boot, described):
    wifi = settings(boot / "network-config")["network"]["wifis"]
    card("NODE02")
    user_data, network = settings(boot / "user-data"), settings(boot / "network-config")["network"]
    assert (boot / "user-data").read_text().startswith("#cloud-config\n")
    assert (user_data["hostname"], user_data["timezone"]) == ("node02", "Europe/London")
    (admin,) = user_data["users"]
    assert admin["ssh_authorized_keys"] == [described.key.with_suffix(".pub").read_text().strip()]
    assert admin["plain_text_passwd"] and "NOPASSWD" not in admin["sudo"]
    assert network["ethernets"]["eth0"]["addresses"] == ["192.168.77.12/24"]
    assert network["wifis"] == wifi
    identity = settings(boot / "meta-data")["instance-id"]
    line = KERNEL_LINE.replace("rpi-imager-1", identity)
    assert (boot / "cmdline.txt").read_text() == f"{line} cgroup_enable=memory\n"
    kept = contents(boot / "before-pilab").values()
    assert USER_DATA.encode() in kept and len(kept) == 4
    secret = described.key.read_bytes().splitlines()[3]
    assert not any(secret in content for content in contents(boot).values())


def test_writing_again_changes_nothing_and_a_new_name_gets_a_new_identity(card, boot):
    card("head")
    before, identity = contents(boot), settings(boot / "meta-data")["instance-id"]
    card("head")
    assert contents(boot) == before
    card("node01")
    assert settings(boot / "meta-data")["instance-id"] != identity


@pytest.mark.parametrize(
    ("user_data", "sudo"),
    [
        ("#cloud-config\n# Only comments, as on a stock card.\n", "ALL=(ALL) NOPASSWD:ALL"),
        ("\ufeff#cloud-config\r\nuser:\r\n  name: admin\r\n  passwd: $y$x\r\n", "ALL=(ALL) ALL"),
    ],
)
def test_the_administrator_can_use_sudo_however_the_card_was_written(card, boot, user_data, sudo):
    (boot / "user-data").write_bytes(user_data.encode())
    (boot / "network-config").unlink()
    card("head")
    written = settings(boot / "user-data")
    assert (written.get("user") or written["users"][0])["sudo"] == sudo


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("config.txt", None, "not a card's boot partition"),
        ("meta-data", None, "no cloud-init"),
        ("kernel7.img", "", "32-bit"),
        ("user-data", "users: [", "is not YAML"),
        ("network-config", "network: 3", "not laid out"),
        ("network-config", "network: {version: 1, config: []}", "not laid out"),
        ("network-config", "network:\n  wifis:\n\xa0\xa0  wlan0: {}", "non-breaking space"),
        ("network-config", "password: 2024-13-45", "is not YAML"),
        ("user-data", "users: default", "not laid out"),
        ("user-data", "users: {name: admin}", "not laid out"),
        ("user-data", "users: [{name: admin, ssh_authorized_keys: ssh-rsa A}]", "not laid out"),
        ("user-data", "#!/bin/sh\necho done: yes", "holds no settings"),
        ("cmdline.txt", "", "would not start"),
    ],
)
def test_a_folder_that_will_not_do_is_refused_and_left_alone(card, boot, name, text, message):
    (boot / name).unlink() if text is None else (boot / name).write_text(text)
    before = contents(boot)
    assert message in card("head", status=2)
    assert contents(boot) == before


def test_a_new_card_makes_us_forget_that_pis_host_key_alone(card, described):
    card("head")
    key = described.key.with_suffix(".pub").read_text()
    known_hosts(described).write_text(f"192.168.77.11 {key}192.168.77.12 {key}")
    card("node01")
    assert known_hosts(described).read_text() == f"192.168.77.12 {key}"


@pytest.mark.parametrize(("old", "new"), [("77.11", "77.255"), ("192.168.77", "127.0.0")])
def test_an_address_that_no_pi_can_have_is_refused(card, file, old, new):
    file.write_text(file.read_text().replace(old, new))
    assert "no machine on a switch" in card("node01", status=2)


def test_lines_that_the_firmware_ignores_do_not_join_the_kernels_line(card, boot):
    (boot / "cmdline.txt").write_bytes(b"root=/dev/new\r\n# root=/dev/old\r\n")
    card("head")
    assert (boot / "cmdline.txt").read_text() == "root=/dev/new cgroup_enable=memory\n"


def test_a_card_is_left_alone_if_it_or_the_private_folder_cannot_be_written(
    card, boot, file, monkeypatch
):
    before = contents(boot)
    file.with_name(f"{file.stem}-private").touch()
    card("head", status=1)
    monkeypatch.setattr("os.access", lambda _, mode: mode != os.W_OK)  # Root may write anywhere.
    assert "LOCK" in card("head", status=2)
    assert contents(boot) == before
