"""Writing a file so that it is whole, old or new, whenever the program or the machine stops."""

import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path

from workbench.errors import WorkbenchError


def write_whole(path: Path, data: bytes, *, replace: bool = True) -> None:
    """Put `data` at `path` in one step. Without `replace`, a file already there stays."""
    target = Path(os.path.realpath(path))  # a link keeps pointing at the user's file
    draft = target.with_name(f".{target.name}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            if not replace:
                return
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise write_error(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_error(path: Path, error: OSError) -> WorkbenchError:
    """The message for any write that the system refused."""
    return WorkbenchError(
        f"Cannot write {path}: {error.strerror or error}. What was there is unchanged. "
        "Free some space, fix the permissions, or use another --workspace."
    )
