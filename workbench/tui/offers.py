"""Finds the next thing to practise, makes it ready, and asks the app to open it."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from textual.app import App

from workbench.errors import WorkbenchError
from workbench.practice.next_up import Choices, projects
from workbench.practice.review import Offer, due, meet, solved_ids
from workbench.practice.solves import Solve, solves
from workbench.practice.trend import weakest
from workbench.tui.context import Context, OpenCase
from workbench.tui.screens.notices import Confirm
from workbench.workspace.progress import Entry
from workbench.workspace.work import Work
from workbench.workspace.workspace import Workspace

TIMED_MINUTES = 45


def choices(
    workspace: Workspace, entries: dict[str, Entry], so_far: list[Solve] | None = None
) -> Choices:
    """Unless it is given the solves `so_far`, it reads every sitting. Any thread may call it."""
    from workbench.authoring.drills.kinds import KINDS

    now = datetime.now(UTC)
    so_far = solves(workspace, entries, now) if so_far is None else so_far
    kinds = [review.fault for review in due(so_far, now)]
    weak = [kind.fault for kind in weakest(so_far, entries)]
    return Choices(workspace.catalog, entries, kinds, weak, KINDS)


def next_up(context: Context, among: Choices) -> Offer:
    near, leaving = context.current_case or context.highlighted, bool(context.current_case)
    return among.next_up(near, leaving=leaving, passed=context.passed)


class Offers:
    def __init__(self, app: App[Any], context: Context) -> None:
        self._app, self._context, self._workspace = app, context, context.workspace
        self._busy = False

    def ask_for(self, what: str) -> None:
        """One at a time, so that a key held down does not make a row of drills."""
        if not self._busy:
            self._busy = True
            ways = {"next": self._next, "review": self._review, "weakest": self._weakest}
            self._app.run_worker(self._run(ways.get(what, self._timed)))

    async def _run(self, way: Callable[[], Awaitable[None]]) -> None:
        try:
            await way()
        except WorkbenchError as error:
            self._workspace.warn(str(error))
        finally:
            self._busy = False

    async def _next(self) -> None:
        context = self._context
        offer = next_up(context, await self._choices())
        if offer.case in context.passed:  # it has come round again
            context.passed.clear()
        context.passed.update(filter(None, [context.current_case]))
        await self._take(offer)

    async def _review(self) -> None:
        if offers := (await self._choices()).reviews():
            await self._take(offers[0])
        else:
            self._app.notify("Nothing is due.")

    async def _weakest(self) -> None:
        if offer := (await self._choices()).for_a_weakness():
            await self._take(offer)
        else:
            self._app.notify("Your weakest kinds appear as you solve cases.")

    async def _timed(self) -> None:
        every, entries = projects(self._workspace.catalog), self._context.entries()
        unseen = [case_id for case_id in every if case_id not in entries]
        case_id = random.choice(unseen) if unseen else await self._drill(random.choice(every), None)
        work = self._work(case_id)
        await asyncio.to_thread(work.start_timed, TIMED_MINUTES)
        self._app.post_message(OpenCase(case_id))

    async def _choices(self) -> Choices:
        return await asyncio.to_thread(choices, self._workspace, self._context.entries())

    async def _take(self, offer: Offer) -> None:
        if offer.case is None:
            try:
                offer = Offer(await self._drill(None, offer.fault))
            except WorkbenchError:
                if offer.fault is None:
                    raise
                catalog, entries = self._workspace.catalog, self._context.entries()
                return await self._take(meet(offer.fault, catalog, entries, ()) or Offer(None))
        assert offer.case
        if offer.again:
            question = f"Solve {offer.case} again? Your solution stays in its history."
            if not await self._app.push_screen_wait(Confirm(question)):
                return self._context.passed.add(offer.case)
            await asyncio.to_thread(self._work(offer.case).reset)
        self._app.post_message(OpenCase(offer.case))

    async def _drill(self, source: str | None, fault: str | None) -> str:
        workspace, solved = self._workspace, solved_ids(self._context.entries())

        def make() -> str:
            from workbench.authoring.drills.make import make_drill

            own = Workspace(workspace.root, workspace.warn)  # SQLite keeps to one thread
            try:
                return make_drill(own.catalog, own.own_cases, solved, source=source, fault=fault).id
            finally:
                own.close()

        self._app.notify("Making a drill…", timeout=2)
        drill = await asyncio.to_thread(make)
        workspace.close()  # so that the catalog has it
        return drill

    def _work(self, case_id: str) -> Work:
        return Work(self._workspace, replace(self._workspace.catalog.get(case_id)))
