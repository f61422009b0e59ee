"""Where things are on the Pis."""

from pilab.classroom.folder import KEYS_FILE, PRIVATE
from pilab.classroom.hub.seats import HUB_FOLDER, SEATS_FILE

# Sharing /home itself would hide the administrator's own home, and its key, on every node.
SHARED = "/home/class"
VENV = f"{SHARED}/env"
REPORTS = f"{SHARED}/reports"
CLASS_KEYS = f"{REPORTS}/{PRIVATE}/{KEYS_FILE}"

STATE = "/var/lib/pilab-pis"  # Only root reads this.
HARDWARE = f"{STATE}/hardware.json"
COURSE = f"{STATE}/course"
INSTRUCTORS_PILAB = "/var/lib/pilab-instructor"  # This copy has the quiz and the guide.

# The accounts are the hub's seats, whether or not the hub is ever started.
SEATS = f"{HUB_FOLDER}/{SEATS_FILE}"
UNITS = "/etc/systemd/system"
MUNGE_KEY = "/etc/munge/munge.key"

CLASS_PORT = 8000
HUB_PORT = 8080
