"""The tasks that make a cluster ready for a class: pilab, the course, accounts and servers."""

import json
import re
import shutil
import tempfile
import tomllib
from functools import partial
from importlib.metadata import requires
from pathlib import Path

from pilab.base.reading import read_text
from pilab.base.storage import digest, write_whole
from pilab.base.text import counted
from pilab.classroom.hub.seats import HUB_FOLDER, SEATS_FORMAT, StoredSeats, node_script
from pilab.course.material import material_root
from pilab.course.overlay.compose import course_files, material_for
from pilab.course.overlay.renaming import NODES_IN_LESSONS
from pilab.course.overlay.settings import FILE
from pilab.pis import enrol
from pilab.pis.description import Pi, PiCluster
from pilab.pis.found import FoundCluster
from pilab.pis.places import (
    CLASS_PORT,
    COURSE,
    HUB_PORT,
    INSTRUCTORS_PILAB,
    REPORTS,
    SEATS,
    SHARED,
    UNITS,
    VENV,
)
from pilab.pis.slurm import job_settings
from pilab.pis.tasks import PlacedFile, Task, active, failing, restart, settings_file
from pilab.publish.bundle.download import download
from pilab.publish.bundle.targets import Target, chosen_targets
from pilab.publish.bundle.wheel import pack_pilab

PYTHON = f"{VENV}/bin/python"
SETTINGS = f"{VENV}/cluster.sh"
# A Pi's own settings for pip name an index online.
PIP = "PIP_CONFIG_FILE=/dev/null {python} -I {pip} --isolated install -q --no-index --no-deps"
STOCK_NODES = [f"node{number + 1:02}" for number in range(NODES_IN_LESSONS)]
START_SECONDS = 900


def wheels(found: FoundCluster, pi: Pi) -> Task | None:
    if pi != found.cluster.head:
        return None
    (target,) = chosen_targets([found.head.machine], [found.head.python])
    extras = ["fast", "hub"] if found.cluster.browser_seats else ["fast"]
    pip = PIP.format(python=PYTHON, pip='"$(echo pip-*.whl)/pip"')
    # pip would take a package that it had half written for a whole one.
    script = f"""\
[ -d {VENV}/lib/python{target.python} ] || python3 -m venv --clear --without-pip {VENV}
[ ! -e {VENV}/unfinished ] || afresh=--ignore-installed
touch {VENV}/unfinished
{pip} --no-compile $afresh *.whl
rm {VENV}/unfinished
"""
    return Task(
        "wheels",
        f"Install NumPy, MPI and the other Python packages in {VENV}",
        script,
        holds=f"test -x {VENV}/bin/pip",
        edition=_packages_wanted(found),
        upload=partial(_download_wheels, target, extras),
    )


def _packages_wanted(found: FoundCluster) -> str:
    head = found.head
    return repr((head.machine, head.python, found.cluster.browser_seats, requires("pilab")))


def _download_wheels(target: Target, extras: list[str], folder: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="pilab-") as scratch:
        own = pack_pilab(Path(scratch))
        for wheel in download(own, extras, target, Path(scratch)).wheels:
            if wheel.name != own.name:
                shutil.move(wheel, folder)


def pilab(found: FoundCluster, pi: Pi, edition: str) -> Task | None:
    """The learners' copy lacks the quiz and the guide. The class server runs from a whole one."""
    if pi != found.cluster.head:
        return None
    exports = job_settings(found)
    # With Wi-Fi up as well, MPI may choose a network on which the Pis cannot reach each other.
    if len(ports := {each.interface for each in found.hardware.values()}) == 1:
        exports |= dict.fromkeys(["FI_TCP_IFACE", "UCX_NET_DEVICES"], ports.pop())
    text = "".join(f"export {name}={value}\n" for name, value in exports.items())
    script = f"""\
{PIP.format(python=PYTHON, pip="-m pip")} --no-compile --force-reinstall learner/*.whl
{_compiling(found.head.python)}
grep -q {SETTINGS} {VENV}/bin/activate || echo '. {SETTINGS}' >> {VENV}/bin/activate
rm -rf {INSTRUCTORS_PILAB}
install -d -m 700 {INSTRUCTORS_PILAB}
python3 -m zipfile -e instructor/*.whl {INSTRUCTORS_PILAB}
chown -R {found.cluster.admin}: {INSTRUCTORS_PILAB}
"""
    edition += _packages_wanted(found)  # New packages must be compiled too.
    files, holds = {SETTINGS: settings_file(text)}, f"test -x {VENV}/bin/pilab"
    return Task("pilab", "Install pilab", script, files, holds, edition=edition, upload=_pack_both)


def _compiling(python: str) -> str:
    """Learners cannot write bytecode there, so each would compile every module at every start.

    A failure is passed over, since a package may hold a file that is not meant to be compiled.
    """
    tag = f"cpython-{python.replace('.', '')}"
    return f"""\
find {VENV}/lib -name '*.py' | grep -Ev '/(tests?|pip|third_party|material)/' |
while read -r file; do
    name=${{file##*/}}
    [ -e "${{file%/*}}/__pycache__/${{name%py}}{tag}.pyc" ] || echo "$file"
done | xargs -r -d '\\n' -n 500 -P "$(nproc)" {PYTHON} -I -m compileall -qq || true"""


def _pack_both(folder: Path) -> None:
    pack_pilab(folder / "learner")
    pack_pilab(folder / "instructor", instructor=True)


def pilab_edition() -> str:
    with tempfile.TemporaryDirectory(prefix="pilab-") as scratch:
        return digest(pack_pilab(Path(scratch), instructor=True).read_bytes())


def accounts(found: FoundCluster, pi: Pi) -> Task:
    """Only the head takes passwords. The group `video` may read a Pi's sensors."""
    seats = found.seats
    says = f"Add {counted(len(seats), 'account')}, {seats[0].user} to {seats[-1].user}"
    holds = f"getent passwd {' '.join(seat.user for seat in seats)}"
    script = node_script(seats, "--groups", "video")
    if pi != found.cluster.head:
        return Task("accounts", says, script, holds=holds)
    passwords = "".join(f"{seat.user}:{seat.password}\n" for seat in seats)
    script += f"chmod 700 {Path(SEATS).parent}\nchpasswd <<'END'\n{passwords}END\n"
    script += "".join(f"usermod --comment '{seat.mark}' {seat.user}\n" for seat in seats)
    files = {SEATS: PlacedFile(SEATS_FORMAT.as_bytes(StoredSeats(seats)), "600")}
    return Task("accounts", says, script, files, holds)


def fitted_course(cluster: PiCluster) -> dict[str, bytes]:
    """The course's files, with this cluster's nodes in the lessons unless it names its own."""
    folder, files, settings = cluster.course_folder(), {}, ""
    if folder:
        with material_for(folder, material_root()):  # A fault shows before any Pi is changed.
            files, settings = course_files(folder, instructor=True), read_text(folder / FILE)
    nodes = [node.name for node in cluster.nodes]
    table = next(
        (v for key, v in tomllib.loads(settings).items() if key.lower() == "cluster"), None
    )
    line = f"nodes = {json.dumps(nodes)}\n"
    if nodes != STOCK_NODES and table is None:
        settings += f"\n[cluster]\n{line}"
    elif nodes != STOCK_NODES and "nodes" not in map(str.lower, table or {}):
        settings = re.sub(r"(?im)^\s*\[\s*cluster\s*].*\n?", f"[cluster]\n{line}", settings)
    return files | {FILE: settings.encode()}


def workspaces(found: FoundCluster, pi: Pi, edition: str, course: dict[str, bytes]) -> Task | None:
    if pi != found.cluster.head:
        return None
    script = f"""\
rm -rf {COURSE}
mv course {COURSE}
[ -d {REPORTS} ] || install -d -m 1777 -o {found.cluster.admin} {REPORTS}
{PYTHON} -Im {enrol.__name__}
"""
    return Task(
        "workspaces",
        "Give each account the course in a workspace, a key for ssh and a place in the class",
        script,
        holds=" && ".join(f"test -d {seat.home}" for seat in found.seats),
        edition=digest(repr((edition, sorted(course.items()), found.seats)).encode()),
        upload=partial(_write_course, course),
    )


def _write_course(course: dict[str, bytes], folder: Path) -> None:
    for name, content in course.items():
        write_whole(folder / "course" / name, content)


def servers(found: FoundCluster, pi: Pi, edition: str) -> Task | None:
    cluster = found.cluster
    if pi != cluster.head:
        return None
    serving = f"--bind 0.0.0.0 --address {cluster.room_address}"
    units = {
        "pilab-class": _unit(
            f"class {REPORTS} --serve --port {CLASS_PORT} {serving} "
            f"--course {HUB_FOLDER}/whole-course",
            f"User={cluster.admin}\nEnvironment=PYTHONPATH={INSTRUCTORS_PILAB}\n",
        )
    }
    says, pages = "Start the class server, now and at every boot", [f"{CLASS_PORT}/"]
    script = ""
    if cluster.browser_seats:
        options = f"--port {HUB_PORT} {serving} --class {REPORTS} --homes {SHARED}"
        units["pilab-hub"] = _unit(f"hub {HUB_FOLDER} --yes {options}", "KillMode=mixed\n")
        says = "Start the class server and the browser seats, now and at every boot"
        pages.append(f"{HUB_PORT}/hub/health")
    else:
        script = f"[ ! -e {UNITS}/pilab-hub.service ] || systemctl -q disable --now pilab-hub\n"
    script += restart(*units)
    for unit, page in zip(units, pages, strict=True):
        script += f"""\
until curl --noproxy '*' -fsm {START_SECONDS} -o /dev/null http://127.0.0.1:{page}; do
    {active(unit)} || {failing(unit)}
    sleep 3
done
"""
    files = {f"{UNITS}/{name}.service": settings_file(text) for name, text in units.items()}
    return Task("servers", says, script, files, active(*units), edition=edition)


def _unit(arguments: str, particular: str) -> str:
    return f"""\
[Unit]
Description=pilab {arguments.partition(" ")[0]}
After=network.target

[Service]
ExecStart=/bin/bash -c '. {VENV}/bin/activate && exec pilab {arguments}'
{particular}Restart=on-failure
RestartSec=30

[Install]
WantedBy=multi-user.target
"""
