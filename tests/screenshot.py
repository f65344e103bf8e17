"""Draws docs/screenshot.svg from the real app: `python -m tests.screenshot`."""

import asyncio
import re
import tempfile
from pathlib import Path

from tests.commands import ROOT
from tests.tui.driving import launched
from workbench.model.report import Verdict
from workbench.workspace.workspace import Workspace


async def draw(workspace):
    for case_id in ("WB-001", "WB-002", "WB-003"):  # past the first path's tips
        workspace.progress.record(case_id, Verdict.SOLVED)
    async with launched(workspace, "WB-101", size=(140, 36)) as user:
        await user.sees("raise UnbalancedEntry(", "checked in")
        user.app.screen.live.check.look(again=True)  # the first check includes starting pytest
        await user.sees("checked in 0.")
        await user.pilot.pause()
        picture = user.app.export_screenshot()
    # Rich links a web font, which a README's picture may not load, and some viewers trim spaces.
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL).replace("Fira Code, ", "")
    return picture.replace("<svg ", '<svg xml:space="preserve" ', 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as root:
        picture = asyncio.run(draw(Workspace(Path(root), print)))
    (ROOT / "docs" / "screenshot.svg").write_text(picture)
