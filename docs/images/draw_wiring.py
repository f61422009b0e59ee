"""Draws how the Pis, the switch and the laptops are joined."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

BLUE, ORANGE, GREEN, GREY = "#0072B2", "#E69F00", "#009E73", "#666666"

figure = Figure(figsize=(8.4, 4.8), layout="constrained")
axes = figure.subplots()
axes.set(xlim=(-0.55, 3.55), ylim=(3.45, -0.45))
axes.axis("off")


def box(x: float, y: float, text: str, colour: str) -> None:
    frame = {"boxstyle": "round,pad=0.55", "facecolor": "white", "edgecolor": colour, "lw": 2}
    axes.text(x, y, text, ha="center", va="center", fontsize=12, bbox=frame)


axes.plot([0, 0, 3], [1.5, 0, 0], color=GREEN, linewidth=2, linestyle=":")
box(0, 0, "the room's Wi-Fi", GREEN)
box(1.5, 0, "your laptop\nonline for the set-up", GREY)
box(3, 0, "learners' laptops\nssh, or a browser", GREY)
axes.text(0.06, 0.72, "head.local", color=GREEN, fontsize=12, va="center")
for x in range(4):
    axes.plot([x, x], [1.5, 2.7], color=GREY, linewidth=3)
    name = f"node{x:02}" if x else "head"
    job = "runs jobs" if x else "logins and homes"
    box(x, 1.5, f"{name}\n192.168.77.{10 + x}\n{job}", BLUE if x else ORANGE)
axes.text(1.5, 2.35, "cables", ha="center", color=GREY, fontsize=12)
axes.add_patch(Rectangle((-0.3, 2.7), 3.6, 0.38, color=GREY))
axes.text(1.5, 2.9, "Ethernet switch", ha="center", va="center", color="white", fontsize=13)
note = "Each Pi has its own power supply. The switch is joined to nothing else."
axes.text(1.5, 3.35, note, ha="center", fontsize=12)
figure.savefig(Path(__file__).with_name("wiring.png"), dpi=110, facecolor="white")
