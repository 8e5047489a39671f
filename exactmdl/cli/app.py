"""The `exactmdl` program: its commands, and how every run ends."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

import click

from exactmdl.cli.output.text import printable
from exactmdl.exact import ExactMDLError

# Each is `command` in the module of its name, imported only when it runs.
COMMANDS = {
    "integer": "Code lengths of an integer or a decimal number.",
    "counts": "Code lengths of a sequence with given symbol counts.",
    "table": "Test a contingency table for independence.",
    "sequence": "Choose the Markov order of a text, FASTA or binary file.",
    "regression": "Choose the size of a linear regression.",
    "predict": "Predict the next symbol with a class of models.",
    "loss": "Expected loss of MDL and Bayes prediction, beside its bound.",
    "vectors": "Write reference values for testing another implementation.",
    "verify": "Judge another implementation against the exact values.",
}

BAD_INPUT = 2
CLOSED_PIPE = 141  # What a shell reports for a process that SIGPIPE ended.
HELP_WIDTH = 100  # At click's own 80, the help of many options would wrap.
# New objects between searches for reference cycles. At Python's default, the rows of a long file
# are searched over and over.
COLLECTION_THRESHOLD = 100_000


class LazyGroup(click.Group):
    """A group that imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"exactmdl.cli.commands.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    subcommand_metavar="COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": HELP_WIDTH},
)
@click.version_option(package_name="exactmdl", message="exactmdl %(version)s")
@click.pass_context
def group(ctx: click.Context) -> None:
    """Minimum Description Length mathematics in exact and certified arithmetic.

    Every digit shown is correctly rounded, and every decision is exact.
    """
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit status: 0, 1 if a verification failed, 2 for bad input.

    >>> run(["counts", "3", "7"])
    Counts 3, 7...
    0
    """
    try:
        with group.make_context("exactmdl", list(arguments)) as ctx:
            group.invoke(ctx)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        return refuse(usage_message(error))
    except ExactMDLError as error:
        return refuse(str(error))
    except MemoryError:
        return refuse("Out of memory. Try a smaller input.")
    except BrokenPipeError:
        abandon_output()
        return CLOSED_PIPE
    except OSError as error:
        return refuse(f"{error.filename or 'Input or output'}: {error.strerror or error}.")
    return 0


def usage_message(error: click.ClickException) -> str:
    message = " ".join(error.format_message().split())
    if isinstance(error, click.NoSuchOption) and error.option_name[1:] in tuple("0123456789."):
        return "An argument that starts with a minus sign needs -- before it."
    if isinstance(error, click.UsageError) and error.ctx:
        return f"{message} See '{error.ctx.command_path} --help'."
    return message


def refuse(message: str) -> int:
    """Print an error on one line, and return the exit status for bad input."""
    click.echo(f"exactmdl: {printable(' '.join(message.splitlines()))}", err=True)
    return BAD_INPUT


def abandon_output() -> None:
    """Keep Python from complaining as it flushes, on exit, what nobody reads."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def main() -> None:
    """The entry point: `run` on the process's arguments, then exit."""
    # Python's own handler would wait for FLINT to return, which can take minutes.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # It was closed before the start, as by <&-.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(COLLECTION_THRESHOLD)
    status = run(sys.argv[1:])
    if status == BAD_INPUT:
        abandon_output()  # The error may have been a full disk.
    sys.exit(status)
