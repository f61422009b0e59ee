"""Emulated 64-bit ARM machines on a switch of their own, and a laptop that sets them up.

All of them live in a network namespace with no route out. The laptop's "internet" is a web server
on that namespace's loopback, which holds the kept Debian packages, and a folder of kept wheels.
"""

import os
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

from pilab.base.processes import run, running, tool_environment
from pilab.base.storage import digest, write_whole
from pilab.pis.access import ssh_config
from pilab.pis.description import read_description
from tests.pis import image
from tests.pis.imager import PASSWORD, write_stock_card
from tests.support.commands import PILAB

SPACE = f"pilab-pis-{digest(bytes(image.KEPT))[:8]}"
INSIDE = ["ip", "netns", "exec", SPACE]
NOW = image.KEPT / "now"  # The disks, cards and logs of the running guests, and the laptop's files.
FILE = NOW / "cluster.toml"
LAPTOP = "192.168.77.200"
LAPTOP_ON_WIFI, HEAD_ON_WIFI = "192.168.1.200", "192.168.1.10"
HOURS = 4 * 3600


def must(*command):
    finished = run(list(map(str, command)), timeout=600)
    assert finished.ok, finished.stderr
    return finished.stdout


@contextmanager
def switch():
    must("ip", "netns", "add", SPACE)
    try:
        for line in ("link add br0 type bridge", f"addr add {LAPTOP}/24 dev br0"):
            must("ip", "-n", SPACE, *line.split())
        for link in ("lo", "br0"):
            must("ip", "-n", SPACE, "link", "set", link, "up")
        server = [sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", image.DEBS, "80"]
        with running([*INSIDE, *server], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            yield
    finally:
        must("ip", "netns", "delete", SPACE)


@contextmanager
def laptop_on_wifi():
    """The laptop leaves the switch for a second network, which only the head is on."""
    as_root("head", f"ip addr add {HEAD_ON_WIFI}/24 dev eth0")
    must("ip", "-n", SPACE, "addr", "add", f"{LAPTOP_ON_WIFI}/24", "dev", "br0")
    must("ip", "-n", SPACE, "addr", "del", f"{LAPTOP}/24", "dev", "br0")
    try:
        yield
    finally:
        must("ip", "-n", SPACE, "addr", "add", f"{LAPTOP}/24", "dev", "br0")
        must("ip", "-n", SPACE, "addr", "del", f"{LAPTOP_ON_WIFI}/24", "dev", "br0")


@contextmanager
def pis_command(word, *arguments, password=PASSWORD):
    """Start `pilab pis WORD` on the laptop. Gives the process, and the file of all that it says."""
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(image.WHEELS), "SSH_AUTH_SOCK": ""}
    environment = {**tool_environment(), **offline, "PIP_CONFIG_FILE": os.devnull}
    command, log = [*INSIDE, *PILAB, "pis", word, FILE, *arguments], NOW / f"{word}.log"
    with log.open("wb") as output:
        streams = {"stdin": subprocess.PIPE, "stdout": output, "stderr": output}
        with running(command, env=environment, **streams) as process:
            process.stdin.write(f"{password}\n".encode())
            process.stdin.close()
            yield process, log


def pis(word, *arguments, status=0, **options):
    with pis_command(word, *arguments, **options) as (process, log):
        process.wait(HOURS)
    said = log.read_text()
    print(f"$ pilab pis {word} {shlex.join(map(str, arguments))}\n{said}", flush=True)
    assert process.returncode == status, said
    return said


def ssh(name, command, *options, typed="", env=None, seconds=HOURS):
    config = NOW / "ssh_config"
    write_whole(config, ssh_config(read_description(FILE), config, is_on_switch=True).encode())
    # When a class logs in at once, an emulated head is silent for minutes.
    patient = ["-oConnectTimeout=300", "-oServerAliveCountMax=100"]
    words = [*INSIDE, "ssh", "-F", config, *patient, *options, name, command]
    streams = {"input": typed, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(words, text=True, timeout=seconds, env=env, **streams)


def as_root(name, script):
    finished = ssh(name, f"sudo -Sp '' sh -ec {shlex.quote(script)}", typed=f"{PASSWORD}\n")
    assert finished.returncode == 0, finished.stdout
    return finished.stdout


def as_learner(seat, commands, status=0):
    """Log in to the head with a card's password, and type in the workspace as at a prompt."""
    helper = NOW / "askpass"
    if not helper.exists():
        helper.write_text('#!/bin/sh\necho "$CARD"\n')
        helper.chmod(0o755)
    typing = {"SSH_ASKPASS": str(helper), "SSH_ASKPASS_REQUIRE": "force", "CARD": seat.password}
    options = ["-l", seat.user, "-oBatchMode=no", "-oPreferredAuthentications=password"]
    line = f"bash -ic {shlex.quote(f'exec 2>&1; cd pilab && {{ {commands}; }}')} 2> /dev/null"
    finished = ssh("head", line, *options, env={**os.environ, **typing})
    print(f"{seat.user}$ {commands}\n{finished.stdout}", flush=True)
    assert status in (None, finished.returncode), finished.stdout
    return finished.stdout


def until(condition, seconds=3600):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(15)  # Each question costs a guest time.
    return value


def new_card(name):
    """Write the stock system for that Pi, and run the real `pis card` on its boot partition."""
    boot, card = NOW / f"{name}.boot", NOW / f"{name}.card"
    shutil.rmtree(boot, ignore_errors=True)
    write_stock_card(boot, wifi=False)
    pis("card", name, boot)
    card.unlink(missing_ok=True)
    must("mkfs.vfat", "-C", card, 4096)
    must("mcopy", "-s", "-i", card, *boot.iterdir(), "::")
    must("qemu-img", "create", "-qf", "qcow2", "-b", image.DISK, "-F", "raw", NOW / f"{name}.qcow2")


class Guests:
    """The machines that are switched on."""

    def __init__(self):
        self.on = {}

    def start(self, name):
        number = int(read_description(FILE).pi_named(name).address.rpartition(".")[2])
        tap = f"tap{number}"
        if tap not in must("ip", "-n", SPACE, "link"):
            must("ip", "-n", SPACE, "tuntap", "add", tap, "mode", "tap")
            must("ip", "-n", SPACE, "link", "set", tap, "master", "br0", "up")
        kernel_line = "root=/dev/vda rw console=ttyAMA0 net.ifnames=0 mitigations=off"
        kernel_line += " quiet systemd.show_status=error systemd.ssh_auto=no udev.event_timeout=900"
        options = f"""-M virt -cpu cortex-a72 -smp 1 -m {2048 if name == "head" else 1024}
            -display none -serial file:{name}.console -device virtio-rng-pci
            -drive if=none,id=d,file={name}.qcow2,cache=unsafe -device virtio-blk-pci,drive=d
            -drive if=none,id=c,file={name}.card,format=raw -device virtio-blk-pci,drive=c
            -netdev tap,id=n,ifname={tap},script=no,downscript=no
            -device virtio-net-pci,netdev=n,romfile=,mac=52:54:00:00:00:{number:02x}"""
        booting = ["-kernel", image.KERNEL, "-initrd", image.INITRD, "-append", kernel_line]
        command = [*INSIDE, "qemu-system-aarch64", *options.split(), *booting]
        stack = ExitStack()
        self.on[name] = stack.enter_context(running(command, cwd=NOW)), stack

    def wait_for_ssh(self, *names):
        for name in names:
            until(lambda name=name: self._answers(name))

    def _answers(self, name):
        assert self.on[name][0].poll() is None, f"{name} has stopped: see {NOW}/{name}.console"
        return ssh(name, "test -e /run/cloud-init/result.json").returncode == 0

    def unplug(self, *names):
        for name in names or list(self.on):
            self.on.pop(name)[1].close()

    def wait_until_off(self):
        until(lambda: all(process.poll() is not None for process, _ in self.on.values()))
        self.unplug()

    def keep(self, stage):
        """Keep every disk as it is now, for `go_back` to start from. The guests must be off."""
        assert not self.on
        partial = image.KEPT / f"{stage}.partial"
        shutil.rmtree(partial, ignore_errors=True)
        shutil.copytree(NOW, partial)
        partial.rename(image.KEPT / stage)

    def go_back(self, stage=None):
        self.unplug()
        shutil.rmtree(NOW, ignore_errors=True)
        if stage:
            shutil.copytree(image.KEPT / stage, NOW)
        else:
            NOW.mkdir()
