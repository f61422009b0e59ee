"""Install pilab from this bundle, with no network, and make a workspace."""

# `pilab bundle` copies this file to install.py. It runs before pilab exists, so it uses only the
# standard library, and only syntax that lets an old Python get as far as saying that it is old.
from __future__ import annotations

import argparse
import json
import os
import platform
import shlex
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent
VERSION = 1
INSTALL_SECONDS = 3600  # a Pi's SD card is slow
TRIAL_SECONDS = 120
TWO_RANKS = """\
import sys
from pilab.mpi.jobs import run_ranks
from pilab.mpi.launch import launch_command
rank = "from mpi4py import MPI; assert MPI.COMM_WORLD.allreduce(1) == 2"
command = launch_command([sys.executable, "-c", rank], 2)
sys.exit(not run_ranks(command, timeout=60).ok)
"""


def wheels_for_this_machine() -> dict[str, Path]:
    """Each package's wheel, by the package's name."""
    # A 32-bit Raspberry Pi OS runs a 64-bit kernel, which reports aarch64.
    machine = platform.machine() if sys.maxsize > 2**32 else "32bit"
    here = f"{sys.platform}-{machine}-python3.{sys.version_info.minor}"
    listing = BUNDLE / "targets" / f"{here}.json"
    if not listing.is_file():
        held = ", ".join(sorted(path.stem for path in BUNDLE.glob("targets/[!.]*.json")))
        sys.exit(
            f"This is {here}, but the bundle is for: {held or 'nothing (targets/ is missing)'}.\n"
            "Run install.py with a Python that is listed, or add this machine to the bundle "
            "while online: see `pilab bundle --help`."
        )
    try:
        record = json.loads(listing.read_bytes())
    except ValueError:
        sys.exit(f"{listing} is damaged. Copy the bundle again.")
    if record["version"] > VERSION:
        sys.exit(f"{listing} is newer than this install.py. Copy the whole bundle again.")
    wheels = {name.partition("-")[0]: BUNDLE / "wheels" / name for name in record["wheels"]}
    for wheel in wheels.values():
        if not is_whole(wheel):
            sys.exit(f"{wheel} is missing or damaged. Copy the bundle again.")
    return wheels


def is_whole(wheel: Path) -> bool:
    try:
        with zipfile.ZipFile(wheel) as archive:
            return archive.testzip() is None
    except Exception:  # damage can surface as almost any error
        return False


def make_environment(folder: Path) -> Path:
    """Make it, and return its Python. It gets no pip yet, since Debian lacks ensurepip."""
    python = folder / "bin" / "python"
    if (folder / "pyvenv.cfg").is_file() and python.exists():
        if not (folder / "lib" / f"python3.{sys.version_info.minor}").is_dir():
            sys.exit(f"{folder} was made by another Python. Name a new folder with --venv.")
    elif folder.exists() and any(folder.iterdir()):
        sys.exit(f"{folder} is not a working virtual environment. Name a new folder with --venv.")
    else:
        venv.create(folder, with_pip=False, symlinks=True)
    return python


def pip(python: Path, wheels: dict[str, Path], *arguments: str | Path) -> None:
    """Run the bundle's pip without this machine's settings, which on a Pi name an index online."""
    command: list[str | Path] = [python, "-I", wheels["pip"] / "pip", "--isolated"]
    command += [*arguments, "--quiet", "--disable-pip-version-check", "--root-user-action=ignore"]
    environment = {**os.environ, "PIP_CONFIG_FILE": os.devnull}
    subprocess.run(command, env=environment, check=True, timeout=INSTALL_SECONDS)


def install(python: Path, wheels: dict[str, Path], names: list[str], *options: str) -> None:
    offline = ["--no-index", "--no-deps", "--no-warn-script-location"]
    pip(python, wheels, "install", *offline, *options, *(wheels[name] for name in names))


def two_ranks_work(python: Path) -> bool:
    trial = subprocess.run([python, "-Ic", TWO_RANKS], capture_output=True, timeout=TRIAL_SECONDS)
    return trial.returncode == 0


def set_up_mpi(python: Path, wheels: dict[str, Path], choice: str) -> str:
    """Prefer the machine's own MPI, which its Slurm was built for, if it works."""
    if (python.parent / "mpirun").exists():
        pip(python, wheels, "uninstall", "--yes", "mpich")
    own = shutil.which("mpirun")
    if choice != "bundled" and own and two_ranks_work(python):
        return f"this machine's own ({own})"
    if choice == "system":
        sys.exit(
            "Two ranks did not run under this machine's own MPI. Put its mpirun on your PATH, "
            "or install again with --mpi bundled."
        )
    install(python, wheels, ["mpich"])
    if not two_ranks_work(python):
        return f"MPICH, but two ranks did not run. To see why: {python.parent}/pilab doctor"
    return "MPICH, from the bundle"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", nargs="?", default="~/pilab", help="default: %(default)s")
    parser.add_argument("--venv", help="where the packages go (default: WORKSPACE/.venv)")
    parser.add_argument(
        "--mpi",
        choices=["auto", "system", "bundled"],
        default="auto",
        help="default: this machine's own MPI if it works, or else the bundle's MPICH",
    )
    options = parser.parse_args()
    workspace = Path(options.workspace).expanduser().resolve()
    folder = Path(options.venv or workspace / ".venv").expanduser().resolve()
    wheels = wheels_for_this_machine()
    python = make_environment(folder)
    print(f"Installing {len(wheels)} packages in {folder}. This can take minutes.", flush=True)
    install(python, wheels, [name for name in wheels if name not in ("mpich", "pilab")])
    # A newer bundle may have new lessons under the same version number.
    install(python, wheels, ["pilab"], "--force-reinstall")
    mpi = set_up_mpi(python, wheels, options.mpi)
    course = ["--course", str(BUNDLE / "course")] if (BUNDLE / "course").is_dir() else []
    for words in (["pilab.mpi.activate"], ["pilab", "init", str(workspace), *course]):
        command = [str(python), "-Im", *words]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True, timeout=INSTALL_SECONDS)
    print(f"MPI: {mpi}\nThe lessons: {(BUNDLE / 'site/index.html').as_uri()}\n")
    print("Now type this, and again in each new terminal:\n")
    print(f"    cd {shlex.quote(str(workspace))}")
    print(f"    source {shlex.quote(str(folder) if options.venv else '.venv')}/bin/activate")


if __name__ == "__main__":
    try:
        main()
    except subprocess.SubprocessError:
        sys.exit("The install did not finish. Fix what is reported above, and run it again.")
    except OSError as error:
        sys.exit(f"The install did not finish: {error}")
    except KeyboardInterrupt:
        sys.exit("\nStopped by Ctrl-C. Run install.py again to finish.")
