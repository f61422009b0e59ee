"""The disk image that stands in for Raspberry Pi OS Lite, and the packages that its guests get.

All of it is made once, while online, and kept for the next run.
"""

import hashlib
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from pilab.pis.survey import PACKAGES
from pilab.publish.bundle.download import download
from pilab.publish.bundle.targets import chosen_targets
from pilab.publish.bundle.wheel import pack_pilab
from tests.support.commands import ROOT

KEPT = Path(os.environ.get("PIS_FOLDER", ROOT / ".cache/pis")).resolve()
SYSTEM, DISK, DEBS, WHEELS = (KEPT / name for name in ("root", "base.img", "debs", "wheels"))
KERNEL, INITRD = KEPT / "vmlinuz", KEPT / "initrd"
LEFT_TO_THE_GUEST = ("pip-", "segno-")

AS_ON_A_PI = {
    "etc/fstab": "/dev/vda / ext4 noatime 0 0\n/dev/vdb /boot/firmware vfat defaults 0 0\n",
    "etc/hostname": "raspberrypi\n",
    "etc/hosts": "127.0.0.1 localhost\n127.0.1.1 raspberrypi\n",
    "etc/resolv.conf": "",
    "etc/machine-id": "",
    "etc/cloud/cloud.cfg.d/99_card.cfg": "datasource_list: [NoCloud, None]\n"
    "datasource: {NoCloud: {seedfrom: 'file:///boot/firmware/'}}\n"
    "apt: {preserve_sources_list: true}\n",
    "etc/systemd/system/cloud-init-main.service.d/card.conf": "[Unit]\n"
    "RequiresMountsFor=/boot/firmware\n",
    # A guest can reach this address only through the tunnel that the set-up lends it.
    "etc/apt/sources.list": "deb [trusted=yes] http://127.0.0.1/ ./\n",
    # Otherwise each question over ssh would start the administrator's own systemd again.
    "var/lib/systemd/linger/admin": "",
    # Emulation is so slow that systemd would give up on services that are only starting.
    "etc/systemd/system.conf.d/patient.conf": "[Manager]\nDefaultTimeoutStartSec=900\n"
    "DefaultDeviceTimeoutSec=900\n",
}


def shell(script, cwd=KEPT):
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=cwd, check=True, timeout=7200)


def build():
    KEPT.mkdir(parents=True, exist_ok=True)
    for product, make in ((SYSTEM, _root), (DEBS, _debs), (WHEELS, _wheels), (DISK, _disk)):
        if not product.exists():
            partial = product.with_suffix(".partial")
            shell(f"rm -rf --one-file-system {partial.name}")
            make(partial)
            partial.rename(product)


def _root(folder):
    subprocess.run([Path(__file__).with_name("make-root"), folder], check=True, timeout=7200)


def _debs(folder):
    """Download what the set-up asks for, and list it as a flat repository."""
    (folder / "lists/partial").mkdir(parents=True)
    settings = {
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "APT::Sandbox::User": "root",
        "Dir::Etc::SourceList": SYSTEM / "etc/apt/sources.list",
        "Dir::Etc::SourceParts": SYSTEM / "etc/apt/sources.list.d",
        "Dir::Etc::TrustedParts": SYSTEM / "etc/apt/trusted.gpg.d",
        "Dir::State::Lists": folder / "lists",
        "Dir::State::Status": SYSTEM / "var/lib/dpkg/status",
        "Dir::Cache": folder,
        "Dir::Cache::Archives": folder,
    }
    apt = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items())]
    for words in (["update"], ["install", "-dy", "--no-install-recommends", *PACKAGES]):
        subprocess.run([*apt, *words], check=True, timeout=3600)
    shutil.rmtree(folder / "lists")
    entries = []
    for deb in sorted(folder.glob("*.deb")):
        deb = deb.rename(deb.with_name(deb.name.replace("%", "_")))
        control = subprocess.check_output(["dpkg-deb", "--field", deb], text=True, timeout=60)
        entries.append(
            f"{control}Filename: ./{deb.name}\nSize: {deb.stat().st_size}\n"
            f"SHA256: {hashlib.sha256(deb.read_bytes()).hexdigest()}\n"
        )
    (folder / "Packages").write_text("\n".join(entries))


def _wheels(folder):
    """Numba is left out, as where it has no wheel, since it is large and no scenario needs it."""
    folder.mkdir()
    (target,) = chosen_targets(["pi"], ["3.13"])
    with tempfile.TemporaryDirectory() as scratch:
        pilab = pack_pilab(Path(scratch))
        for wheel in download(pilab, ["hub"], target, Path(scratch)).wheels:
            if wheel.name != pilab.name:
                _add_bytecode(Path(shutil.copy(wheel, folder)))


def _add_bytecode(wheel):
    """Bytecode suits any processor, and this one makes it far sooner. A guest compiles the rest."""
    python = shutil.which("python3.13")
    if not python or wheel.name.startswith(LEFT_TO_THE_GUEST):
        return
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(wheel, "a") as archive:
        sources = [name for name in archive.namelist() if name.endswith(".py")]
        archive.extractall(scratch, [name for name in sources if "/tests/" not in name])
        compiling = [
            python,
            "-m",
            "compileall",
            "-qq",
            "--invalidation-mode=unchecked-hash",
            scratch,
        ]
        subprocess.run(compiling, timeout=3600)
        for path in Path(scratch).rglob("*.pyc"):
            archive.write(path, path.relative_to(scratch))


def _disk(image):
    root = KEPT / "changed"
    shell(f"rm -rf changed start; cp -al {SYSTEM.name}/ changed")
    for name, text in AS_ON_A_PI.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).unlink(missing_ok=True)  # It is a hard link to the original.
        (root / name).write_text(text)
    shell(
        """
        mkdir -p changed/boot/firmware start
        rm -rf changed/etc/ssh/ssh_host_* changed/var/lib/apt/lists/*_* changed/var/cache/apt/*.bin
        rm changed/etc/systemd/system/{sshd,multi-user.target.wants/ssh}.service
        systemctl -q --root=changed mask apt-daily.timer apt-daily-upgrade.timer fstrim.timer \
            e2scrub_all.timer e2scrub_reap.service dpkg-db-backup.timer serial-getty@ttyAMA0.service
        cp changed/boot/vmlinuz-* vmlinuz
        cd start  # tiny-initramfs leaves out the disk's driver.
        zcat ../changed/boot/initrd.img-* | cpio -idm --quiet
        xz -dc ../changed/usr/lib/modules/*/kernel/drivers/block/virtio_blk.ko.xz > virtio_blk.ko
        echo /virtio_blk.ko > modules
        find . | cpio -o -H newc --quiet | gzip > ../initrd
        """
    )
    shell(f"mke2fs -q -t ext4 -d changed {image.name} 8G; rm -rf changed start")
