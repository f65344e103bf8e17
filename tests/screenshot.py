"""Draws docs/screenshot.svg from the real app: `python -m tests.screenshot`."""

import asyncio
import re
import tempfile
from pathlib import Path

from tests.commands import ROOT
from tests.tui.driving import CASE, FITS_THE_FIXTURES, launched
from workbench.workspace.solution_file import header
from workbench.workspace.workspace import Workspace


async def draw(workspace):
    async with launched(workspace, CASE, size=(112, 30)) as user:
        user.save(header(workspace.catalog.get(CASE)).encode() + FITS_THE_FIXTURES)
        await user.sees("solve([[0, 3], [1, 2]])", "merged.append")
        await user.pilot.pause()
        picture = user.app.export_screenshot()
    # Rich links a web font, which a README's picture may not load, and some viewers trim spaces.
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL).replace("Fira Code, ", "")
    return picture.replace("<svg ", '<svg xml:space="preserve" ', 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as root:
        picture = asyncio.run(draw(Workspace(Path(root), print)))
    (ROOT / "docs" / "screenshot.svg").write_text(picture)
