"""Shows the progress of long work."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TextColumn

from pilab.base.progress import OnStep, Step
from pilab.base.text import printable
from pilab.cli.consoles import errors


@contextmanager
def showing_progress(in_logs: bool = False) -> Iterator[OnStep]:
    """A bar in a terminal. Elsewhere, as in a job's log, a line for each step if `in_logs`.

    It is drawn only when a step is reported, since a spinner would take time from what is timed.
    """
    bar = Progress(
        BarColumn(bar_width=20),
        TextColumn("{task.description}", markup=False),
        console=errors,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        disable=not errors.is_interactive,
    )
    task = bar.add_task("Starting", total=None)

    def show(step: Step) -> None:
        text = printable(f"{step.done}/{step.total}  {step.text}" if step.total else step.text)
        bar.update(task, description=text, completed=step.done, total=step.total, refresh=True)
        if in_logs and bar.disable:
            errors.print(text, style="dim", soft_wrap=True)

    with bar:
        yield show
