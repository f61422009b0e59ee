"""The tasks that make separate Pis one cluster: packages, names, time, ssh and shared homes.

Each function gives one Pi's task, or None if that Pi needs none.
"""

from pilab.pis.description import Pi
from pilab.pis.found import FoundCluster, is_sites_own
from pilab.pis.places import HARDWARE, SHARED, UNITS
from pilab.pis.tasks import PlacedFile, Task, active, restart, settings_file

CLOCK_SECONDS = 120
HOSTS_FILES = ("/etc/hosts", "/etc/cloud/templates/hosts.debian.tmpl")
PENALTIES_SINCE = (9, 8)  # An older sshd does not know the setting, and would not start.
NFS_PORTS = (111, 2049)
SLURM_PORTS = (6817, 6818)
WAIT_FOR_TIME = "/usr/bin/chronyc waitsync 30 1 0 2"


def clock(found: FoundCluster, pi: Pi) -> Task | None:
    """apt refuses a list of packages that seems to come from the future."""
    survey = found.surveys[pi]
    follows_head = pi != found.cluster.head and survey.tasks.get("time")
    if follows_head or abs(survey.seconds_ahead) < CLOCK_SECONDS:
        return None
    script = f"date -s @$(($(date +%s) + {-survey.seconds_ahead}))"
    return Task("clock", "Set the clock by this machine's", script, holds="false")


def follow_clock(found: FoundCluster, pi: Pi) -> Task | None:
    """Left alone, chrony doubts a head whose clock has jumped, and meanwhile munge refuses it."""
    head = found.cluster.head
    if pi == head or not found.surveys[pi].tasks.get("time") or not clock(found, head):
        return None
    script = restart("chrony") + WAIT_FOR_TIME
    return Task("follow", "Take the head's new time", script, holds="false")


def packages(found: FoundCluster, pi: Pi, proxy_port: int) -> Task | None:
    survey, is_head = found.surveys[pi], pi == found.cluster.head
    wanted = ["chrony", "fake-hwclock", "nftables"]
    if is_head:
        wanted += ["curl", "python3-venv", "nfs-kernel-server"]
    else:
        wanted += ["nfs-common"]
    if not is_sites_own(survey.slurm_conf):
        wanted += ["munge", "slurm-client", "slurmctld" if is_head else "slurmd"]
    if not (missing := " ".join(name for name in wanted if name not in survey.packages)):
        return None
    # SYSTEMD_OFFLINE keeps the packages from starting their services. With no settings yet, slurmd
    # would ask DNS for them until systemd gave up, and NFS would answer before the firewall.
    script = f"""\
export DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1
apt="apt-get -qq -o DPkg::Lock::Timeout=600 -o DPkg::Options::=--force-confold"
for second in $(seq 120); do
    if ss -Hltn sport = :{proxy_port} | grep -q .; then
        proxy=socks5h://127.0.0.1:{proxy_port}
        apt="$apt -o Acquire::http::Proxy=$proxy -o Acquire::https::Proxy=$proxy"
        break
    fi
    sleep 1
done
dpkg --force-confold --configure --pending || true  # apt finishes what a run that was cut off left.
$apt update
$apt install --yes --fix-broken --no-install-recommends {missing}
SYSTEMD_OFFLINE=0 systemctl daemon-reload
"""
    return Task("packages", f"Install {missing.replace(' ', ', ')}", script, holds="false")


def names(found: FoundCluster, pi: Pi) -> Task:
    """A Pi's own name must not be on 127.0.1.1, and cloud-init rewrites the list at each boot."""
    listing = "".join(f"{each.address} {each.name} # pilab\n" for each in found.cluster.pis)
    script = f"""\
[ "$(uname -n | cut -d. -f1)" = {pi.name} ] || hostnamectl set-hostname {pi.name}
for list in {" ".join(HOSTS_FILES)}; do
    [ -f $list ] || continue
    sed -i -e '/^127\\.0\\.1\\.1\\s/d' -e '/ # pilab$/d' -e '$a\\' $list
    printf '{listing}' >> $list
done
"""
    files = {"/etc/cloud/cloud.cfg.d/99_pilab.cfg": settings_file("preserve_hostname: true\n")}
    if pi == found.cluster.head:
        files[HARDWARE] = PlacedFile(found.hardware_record())
    holds = (
        f"grep -q '^{pi.address} {pi.name} # pilab' /etc/hosts && ! grep -q '^127.0.1.1' /etc/hosts"
    )
    return Task("names", "Name every Pi in /etc/hosts", script, files, holds, HOSTS_FILES)


def time(found: FoundCluster, pi: Pi) -> Task:
    """With no clock battery a Pi may wake a year out, so a clock may jump at any time."""
    cluster, main = found.cluster, "/etc/chrony/chrony.conf"
    script = f"sed -i 's/^makestep.*/makestep 1 -1/' {main}\n"
    if pi == cluster.head:
        text = "local stratum 10\n" + "".join(f"allow {node.address}\n" for node in cluster.nodes)
    else:
        text = f"server {cluster.head.address} iburst minpoll 2 maxpoll 4 trust prefer\n"
    files = {"/etc/chrony/conf.d/pilab.conf": settings_file(text)}
    says = "Keep the nodes' clocks with the head's"
    return Task("time", says, script + restart("chrony"), files, active("chrony"), [main])


def firewall(found: FoundCluster, pi: Pi) -> Task | None:
    """Close the ports of the services that pilab set up to all but the Pis."""
    ports = [
        *(() if found.head.exports else NFS_PORTS),
        *(() if found.has_own_slurm else SLURM_PORTS),
    ]
    if not ports:
        return None
    addresses = ", ".join(each.address for each in found.cluster.pis)
    rules = f"""\
table inet pilab
delete table inet pilab
table inet pilab {{
    chain input {{
        type filter hook input priority filter
        iifname "lo" accept
        iifname "{found.hardware[pi].interface}" ip saddr {{ {addresses} }} accept
        meta l4proto {{ tcp, udp }} th dport {{ {", ".join(map(str, ports))} }} drop
    }}
}}
"""
    unit = """\
[Unit]
Description=Keep NFS and Slurm to the cluster's own Pis
After=nftables.service
PartOf=nftables.service
Before=nfs-server.service slurmctld.service slurmd.service

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/usr/sbin/nft -f /etc/pilab/firewall.nft

[Install]
WantedBy=multi-user.target
"""
    files = {
        "/etc/pilab/firewall.nft": settings_file(rules),
        f"{UNITS}/pilab-firewall.service": settings_file(unit),
    }
    says = "Let NFS and Slurm answer only the Pis"
    return Task("firewall", says, restart("pilab-firewall"), files, "nft list table inet pilab")


def ssh(found: FoundCluster, pi: Pi) -> Task:
    """A whole class reaches a node from one address, the head's, and does so at one moment."""
    cluster = found.cluster
    server = "MaxStartups 200\n"
    if found.surveys[pi].ssh_version >= PENALTIES_SINCE:
        server += f"PerSourcePenaltyExemptList {','.join(each.address for each in cluster.pis)}\n"
    if pi == cluster.head:
        # The room may be behind one router, where a few mistyped passwords would shut all out.
        if found.head.ssh_version >= PENALTIES_SINCE:
            server += "PerSourcePenalties no\n"
        users = ",".join(seat.user for seat in found.seats)
        server += f"Match User {users}\n    PasswordAuthentication yes\n"
    keys = "".join(f"{p.name},{p.address} {h.host_key}\n" for p, h in found.hardware.items())
    hosts = " ".join(f"{each.name} {each.address}" for each in cluster.pis)
    client = f"Host {hosts}\n    GlobalKnownHostsFile /etc/pilab/known_hosts\n"
    own = "/etc/ssh/sshd_config.d/00-pilab.conf"
    files = {
        own: settings_file(server),
        "/etc/ssh/ssh_config.d/pilab.conf": settings_file(client),
        "/etc/pilab/known_hosts": settings_file(keys),
    }
    script = f"sshd -t || {{ rm {own}; exit 1; }}\nsystemctl reload ssh"
    return Task("ssh", "Let a whole class use ssh, with no questions", script, files)


def export(found: FoundCluster, pi: Pi) -> Task | None:
    if pi != found.cluster.head or found.shares_home:
        return None
    clients = " ".join(f"{node.address}(rw,no_subtree_check)" for node in found.cluster.nodes)
    files = {"/etc/exports.d/pilab.exports": settings_file(f"{SHARED} {clients}\n")}
    script = f"mkdir -p {SHARED}\n"
    if found.head.exports:
        script += "systemctl -q enable --now nfs-server\nexportfs -ra"
    else:
        # Version 4 needs only one port. Files are held back for the grace time after each boot.
        text = "[nfsd]\nvers3=n\ngrace-time=30\nlease-time=30\n"
        files["/etc/nfs.conf.d/pilab.conf"] = settings_file(text)
        script += "systemctl -q mask --now rpc-statd\n" + restart("nfs-server")
    return Task("export", f"Share {SHARED} over NFS", script, files, active("nfs-server"))


def mount(found: FoundCluster, pi: Pi) -> Task | None:
    """It is mounted at first use, and tried again at the next, so a node may start first."""
    if pi == found.cluster.head or found.surveys[pi].mounts_home:
        return None
    unit = SHARED.strip("/").replace("/", "-")
    unlimited = "[Unit]\nStartLimitIntervalSec=0\n\n"
    files = {
        f"{UNITS}/{unit}.mount": settings_file(
            f"{unlimited}[Mount]\nWhat={found.cluster.head.address}:{SHARED}\nWhere={SHARED}\n"
            "Type=nfs4\nOptions=nosuid,nodev,lookupcache=positive,retry=0\n"
        ),
        f"{UNITS}/{unit}.automount": settings_file(
            f"{unlimited}[Automount]\nWhere={SHARED}\n\n[Install]\nWantedBy=remote-fs.target\n"
        ),
    }
    script = f"systemctl -q enable --now {unit}.automount\nsystemctl start {unit}.mount"
    return Task("mount", f"Mount the head's {SHARED}", script, files, active(f"{unit}.automount"))
