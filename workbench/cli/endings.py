"""Turns whatever stops a command into one plain line and an exit code."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from workbench.cli.output import warn
from workbench.errors import WorkbenchError


def prepare_streams() -> None:
    """Let no character fail to print, and no socket of ours take a closed stream's place."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 (open until the end)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def exit_codes(ctx: click.Context) -> Iterator[None]:
    """Left to click, Ctrl-C, a closed pipe and a crash would exit with 1: not solved."""
    code, message = 2, None
    try:
        yield
        return
    except click.UsageError as error:
        message = f"{error.format_message()} See `{(error.ctx or ctx).command_path} --help`."
    except WorkbenchError as error:
        message = str(error)
    except (KeyboardInterrupt, click.Abort):
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second one would reach click
        code, message = 128 + signal.SIGINT, "Interrupted."
    except BrokenPipeError:
        code = 128 + signal.SIGPIPE
    except OSError as error:
        message = f"{error.filename or 'Cannot go on'}: {error.strerror or error}."
    except (click.exceptions.Exit, click.ClickException):
        raise
    except Exception as error:  # a fault of our own
        sys.excepthook(type(error), error, error.__traceback__)
    with suppress(OSError):
        if message:
            warn(message)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # or Python would try again as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    ctx.exit(code)
