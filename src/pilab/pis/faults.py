"""Words what went wrong on a Pi, with its fix."""

import re

from pilab.base.errors import PilabError
from pilab.pis.description import Pi, PiCluster
from pilab.pis.tasks import Task

AGAIN = "Then run this again: it goes on from where it stopped."


def login_failure(cluster: PiCluster, pi: Pi, said: str) -> PilabError:
    if "host key" in said.lower():
        address = cluster.room_address if cluster.room_address in said else pi.address
        return PilabError(
            "Its ssh host key has changed, as it does when a card is written again.",
            f"If you expected that, run: ssh-keygen -R {address} -f "
            f"'{cluster.private_folder()}/known_hosts'",
        )
    if re.search("(?i)authentication|encrypted|key file|private key", said):
        return PilabError(
            f"It does not let {cluster.admin} in with the key {cluster.key}.",
            f"Check `admin` in {cluster.file}, and run `ssh-copy-id -i {cluster.key} "
            f"{cluster.admin}@{pi.address}`. A key with a passphrase needs `ssh-add`.",
        )
    fix = "Check its power and its cable. A new card needs a few minutes for its first start."
    if pi == cluster.head:
        fix += (
            f" This machine must be on the switch, with an address like {pi.address}, or reach "
            f"the head as {cluster.room_address} (`room_address` in {cluster.file})."
        )
    return PilabError("It is off, or does not answer ssh.", fix)


def task_failure(task: Task, said: str) -> PilabError:
    cause, fix = f'The step "{task.says}" failed.', "Fix what it says below."
    if re.search("No space left|enough free space", said):
        cause, fix = "Its card is full.", "Free some space, or use a larger card."
    elif re.search("Failed to fetch|Unable to locate|no installation candidate", said):
        cause = "It could not download its packages."
        fix = "They come through this machine, so check that this machine is online."
    elif not said:
        fix = "The connection was lost, or the step took too long. Check its power and its cable."
    return PilabError(cause, f"{fix} {AGAIN}", details=said)
