"""Everything that a command prints goes through here, so that text stays text."""

import json
import os
import shutil
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import click

from workbench.text import one_line, visible, wrap


def say(text: str = "", colour: str | None = None, *, bold: bool = False) -> None:
    text = visible(text)
    if (colour or bold) and not os.environ.get("NO_COLOR"):
        text = click.style(text, fg=colour, bold=bold)
    click.echo(text)


def say_prose(text: str) -> None:
    say("\n".join(wrap(text, max(40, min(shutil.get_terminal_size().columns, 88)))))


def say_path(path: Path) -> None:
    if sys.stdout.isatty():
        say(str(path))
    else:  # for `$EDITOR "$(fm-workbench start ID)"`, whatever bytes the path has
        click.echo(os.fsencode(path))


def say_json(value: object) -> None:
    click.echo(json.dumps(value))


def counting(label: str, length: int) -> AbstractContextManager[Any]:
    """On a terminal, if there is anything to do."""
    hidden = not (length and sys.stderr.isatty())
    return click.progressbar(length=length, label=label, file=sys.stderr, hidden=hidden)


def warn(text: str) -> None:
    click.echo(one_line(f"fm-workbench: {text}"), err=True)
