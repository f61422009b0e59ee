"""Gathers the commands, and turns errors into messages and exit codes."""

import atexit
import functools
import gc
import importlib
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand, TyperGroup

from pilab.base.errors import PilabError
from pilab.cli.stopping import STANDARD_OUTPUTS, Stopping, discard_output
from pilab.cli.system_errors import explained
from pilab.cli.terminal import complain

# Each command is the function `command` in the module named beside it.
GROUPS = {
    "For learners": {
        "init": "init",
        "doctor": "doctor",
        "read": "read",
        "list": "listing",
        "check": "check",
        "watch": "watch",
        "hint": "hint",
        "solution": "solution",
        "reset": "reset",
        "lab": "lab",
        "vote": "vote",
        "hand": "hand",
    },
    "For measuring": {
        "profile": "profile",
        "verify": "verify",
        "scale": "scale",
        "compare": "compare",
        "nodes": "nodes",
    },
    "For instructors": {
        "pis": "pis",
        "cluster": "cluster",
        "course": "course",
        "class": "classroom",
        "hub": "hub",
        "site": "site",
        "bundle": "bundle",
    },
}
MOST_WORDS_AFTER = {"list": 0, "check": 1, "hint": 1}  # See `run`.


class Interrupted(Exception):
    """Carries a KeyboardInterrupt past Typer, which would end without a word."""


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return with_bare_flags(super().get_params(ctx))


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return with_bare_flags(super().get_params(ctx))


def with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer's help would show `--all <bool>`, as if the flag took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


def show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"pilab {version('pilab')}")
        raise typer.Exit


def options(
    _version: Annotated[
        bool, typer.Option("--version", callback=show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Learn to measure, speed up and distribute a Python program.

    Start with `pilab init DIR --course half-day`, and then `pilab read` in that folder.
    """


def interruptible(command: Callable[..., None]) -> Callable[..., None]:
    """The command, made to raise `Interrupted` when it is stopped."""

    @functools.wraps(command)
    def wrapper(*arguments: object, **keywords: object) -> None:
        try:
            command(*arguments, **keywords)
        except KeyboardInterrupt as interrupt:
            raise Interrupted from interrupt

    return wrapper


def build_app(called: str = "") -> typer.Typer:
    """The application. Only the command called is imported, so that each starts quickly."""
    app = typer.Typer(
        cls=Group,
        callback=options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    commands = [(group, *entry) for group, entries in GROUPS.items() for entry in entries.items()]
    for group, name, module_name in [each for each in commands if each[1] == called] or commands:
        module = importlib.import_module(f"pilab.cli.{module_name}")
        if subcommands := getattr(module, "SUBCOMMANDS", None):
            nested = typer.Typer(cls=Group, callback=module.command, no_args_is_help=True)
            for word, function in subcommands.items():
                nested.command(word, cls=Command)(interruptible(function))
            app.add_typer(nested, name=name, rich_help_panel=group)
            continue
        settings = getattr(module, "CONTEXT_SETTINGS", None)
        register = app.command(name, cls=Command, rich_help_panel=group, context_settings=settings)
        register(interruptible(module.command))
    return app


def run(words: list[str]) -> NoReturn:
    """A learner's commonest commands go round Typer's parser, which would double their time."""
    called, arguments = words[0] if words else "", words[1:]
    has_options = any(word.startswith("-") for word in arguments)
    if has_options or len(arguments) > MOST_WORDS_AFTER.get(called, -1):
        build_app(called)(prog_name="pilab")
    else:
        module = importlib.import_module(f"pilab.cli.{GROUPS['For learners'][called]}")
        interruptible(module.command)(*arguments)
    sys.exit(0)


def main() -> None:
    gc.set_threshold(100_000)  # Imports make many objects, and none of them is garbage.
    atexit.register(gc.freeze)  # Python would search them all once more, as it exits.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, as by `>&-`.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a terminal may lack a character of a report
    stopping = Stopping()
    try:
        stopping.listen()
        try:
            run(sys.argv[1:])
        finally:
            print(end="", flush=True)  # Output that a full disk refuses must fail here.
    except PilabError as error:
        fail(str(error), error, error.exit_code)
    except BrokenPipeError:  # The reader of our output, such as `head`, has seen enough.
        discard_output(1)
        sys.exit(1)
    except OSError as error:
        fail(str(explained(error)), error, 1)
    except Interrupted as error:
        fail(f"\n{stopping.message}", error.__cause__, stopping.exit_code)
    except KeyboardInterrupt:
        sys.exit(stopping.exit_code)


def fail(message: str, error: BaseException | None, exit_code: int) -> NoReturn:
    """End with the message, and with the notes that were added to the error on its way up."""
    with suppress(OSError):
        complain("\n".join([message, *getattr(error, "__notes__", [])]))
    for number, stream in zip(STANDARD_OUTPUTS, (sys.stdout, sys.stderr), strict=True):
        try:
            print(end="", file=stream, flush=True)
        except OSError:
            discard_output(number)  # Python would try again as it exits, and print a traceback.
    sys.exit(exit_code)
