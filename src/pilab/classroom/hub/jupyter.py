"""JupyterHub itself, set up for the seats: python -m pilab.classroom.hub.jupyter SETTINGS_JSON"""

import hmac
import json
import sys
from pathlib import Path
from typing import Any

from jupyterhub.app import JupyterHub
from jupyterhub.auth import Authenticator
from jupyterhub.spawner import LocalProcessSpawner
from traitlets.config import Config

from pilab.classroom.hub import keeper, session
from pilab.classroom.hub.plan import START_SECONDS
from pilab.classroom.hub.proxy import RelayProxy
from pilab.classroom.hub.seats import stored_seats
from pilab.publish.lab import FIRST_PAGE

KEPT_VARIABLES = ["PATH", "LANG", "LC_ALL", "SLURM_CONF", "MPI4PY_LIBMPI", "LD_LIBRARY_PATH"]
KEPT_VARIABLES += ["FI_TCP_IFACE", "UCX_NET_DEVICES", "SBATCH_MEM_PER_CPU"]  # These are for Pis.


def card_authenticator(passwords: dict[str, str]) -> type[Authenticator]:
    class Cards(Authenticator):  # type: ignore[misc]
        async def authenticate(self, handler: object, data: dict[str, str]) -> str | None:
            # A tablet's keyboard adds capitals and spaces.
            user, typed = (data.get(key, "").strip().lower() for key in ("username", "password"))
            known = user in passwords and hmac.compare_digest(
                typed.encode(), passwords[user].encode()
            )
            return user if known else None

    return Cards


class SeatSpawner(LocalProcessSpawner):  # type: ignore[misc]
    def load_state(self, state: dict[str, Any]) -> None:
        """Forget the stored process id, since no seat's server outlives the hub.

        After a power cut it may be another program's, which JupyterHub would wait for and then end.
        """
        super().load_state({})


def hub_config(folder: str, public_url: str, hub_port: int, seat_arguments: list[str]) -> Any:
    passwords = {seat.user: seat.password for seat in stored_seats(Path(folder))}
    config: Any = Config()
    config.JupyterHub.authenticator_class = card_authenticator(passwords)
    config.Authenticator.allow_all = True  # all who know a card's password
    config.JupyterHub.hub_bind_url = f"http://127.0.0.1:{hub_port}"
    config.JupyterHub.upgrade_db = True
    config.JupyterHub.template_vars = {"announcement_login": "Sign in with what your card says."}
    config.JupyterHub.proxy_class = RelayProxy
    config.JupyterHub.spawner_class = SeatSpawner
    config.JupyterHub.bind_url = public_url
    config.JupyterHub.shutdown_on_logout = True
    config.Spawner.cmd = [
        *(sys.executable, "-Pm", keeper.__name__),
        *(sys.executable, "-Pm", session.__name__, *seat_arguments),
    ]
    config.Spawner.env_keep = KEPT_VARIABLES
    config.Spawner.default_url = FIRST_PAGE
    config.Spawner.start_timeout = config.Spawner.http_timeout = START_SECONDS
    return config


if __name__ == "__main__":
    JupyterHub.instance(config=hub_config(**json.loads(sys.argv[1]))).launch_instance([])
