"""pilab cluster"""

import signal
import sys
from typing import Annotated

import typer

from pilab.base.text import counted
from pilab.cli.terminal import say
from pilab.cluster.practice.pacing import PACED_ENVIRONMENT, this_capacity
from pilab.cluster.practice.plan import PACED_LINK, ClusterPlan, make_plan, paced

CONTEXT_SETTINGS = {"allow_interspersed_args": False}


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- COMMAND...]", help="Run this on head in place of a shell."),
    ] = None,
    nodes: Annotated[int, typer.Option(metavar="N", help="How many nodes, besides head.")] = 3,
    memory: Annotated[
        str, typer.Option(metavar="SIZE", help="Memory a node, such as 512MB, or none for no cap.")
    ] = "1GB",
    link: Annotated[
        str | None,
        typer.Option(metavar="SPEED", help="Limit each link, such as to 100Mbit, as --paced does."),
    ] = None,
    slow: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE", help="Take CPU time from this node. May be repeated."),
    ] = None,
    slow_share: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="The share of its speed left to a slow node: 0.25."),
    ] = None,
    is_paced: Annotated[
        bool,
        typer.Option(
            "--paced", help="Give each node a fixed share of a core, so that more nodes are faster."
        ),
    ] = False,
) -> None:
    """Open a shell on a practice cluster, with real Slurm and ssh, made on this machine.

    It needs Linux and root. From a venv: `sudo "$(which pilab)" cluster`
    """
    sys.dont_write_bytecode = True  # or root would leave files of its own in the user's venv
    from pilab.cluster.practice.needs import check_machine

    usual_link = PACED_LINK if is_paced else "none"
    plan = make_plan(nodes, memory, usual_link if link is None else link, slow or [], slow_share)
    check_machine(sys.argv[1:])
    if is_paced:
        plan = paced(plan, this_capacity())

    from pilab.cluster.practice.caller import find_caller
    from pilab.cluster.practice.lifecycle import practice_cluster, run_on_head

    # Unlike Ctrl-C, these do not reach the command on head, so there is no use in waiting for it.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _frame: sys.exit(128 + received))
    caller = find_caller(PACED_ENVIRONMENT if is_paced else None)
    with practice_cluster(plan, caller) as head:
        if not words:
            say(f"You are {caller.name} on head, with {described(plan)}.", "bold")
            if is_paced:
                say("Run one rank on each node. Speed-ups are real; the seconds are not a Pi's.")
            say("Try `sinfo` or `ssh node01 hostname`. `exit` ends the cluster and its jobs.")
        status = run_on_head(head, caller, words or [caller.shell])
    if not words:
        say("The practice cluster is gone. Your files are where you left them.")
    raise typer.Exit(status)


def described(plan: ClusterPlan) -> str:
    parts = [counted(len(plan.nodes), "node")]
    if plan.megabytes:
        parts[0] += f" of {plan.megabytes} MiB"
    if plan.paced_share:
        parts.append(f"each paced at {plan.paced_share:.0%} of a core")
    if plan.link_megabits:
        parts.append(f"{plan.link_megabits} Mbit/s links")
    if plan.slow:
        whole = "that pace" if plan.paced_share else "a core"
        parts.append(f"{' and '.join(sorted(plan.slow))} held to {plan.slow_share:.0%} of {whole}")
    return ", ".join(parts)
