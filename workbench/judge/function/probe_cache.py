"""Keeps the probes of each version of a case, since Hypothesis takes seconds to make them."""

import hashlib
import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from workbench import __version__
from workbench.errors import WorkbenchError
from workbench.files import write_whole
from workbench.judge.function.protocol import Probe


def load(digest: str) -> list[Probe] | None:
    try:
        checksum, _, data = _file(digest).read_bytes().partition(b"\n")
    except OSError:
        return None
    if checksum != hashlib.sha256(data).hexdigest().encode():
        return None
    return [Probe(*entry) for entry in json.loads(data)]


def store(digest: str, probes: Sequence[Probe]) -> None:
    """If the cache can be written."""
    data = json.dumps(probes).encode()
    with suppress(WorkbenchError):
        write_whole(_file(digest), hashlib.sha256(data).hexdigest().encode() + b"\n" + data)


def hypothesis_home() -> str:
    """Where Hypothesis can keep its tables from one run to the next."""
    home = platformdirs.user_cache_path("fm-workbench") / "hypothesis"
    with suppress(OSError):
        home.mkdir(parents=True, exist_ok=True)
    return str(home)


def _file(digest: str) -> Path:
    name = f"{digest}-{__version__}-{sys.implementation.cache_tag}.json"
    return platformdirs.user_cache_path("fm-workbench") / "probes" / name
