"""A page of cards to print and cut out: one for each seat, with its address and password."""

from pathlib import Path

import segno

from pilab.base.storage import write_whole
from pilab.base.templates import templates_in
from pilab.classroom.hub.seats import Seat


def write_cards(path: Path, seats: list[Seat], address: str, ssh_host: str = "") -> None:
    """Write the page, which only its owner can read. With `ssh_host`, it names that way in too."""
    template = templates_in(Path(__file__).parent).get_template("cards.html")
    code = segno.make_qr(address).svg_inline(omitsize=True, border=2)
    page = template.render(seats=seats, address=address, ssh_host=ssh_host, qr_code=code)
    write_whole(path, page.encode(), private=True)
