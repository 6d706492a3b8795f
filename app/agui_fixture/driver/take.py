"""Takes one tab through one case, and tells the server all that it saw or could not do."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Error

from agui_fixture.cases.case import Case
from agui_fixture.cases.user import UserStep
from agui_fixture.client import Client, Trial
from agui_fixture.driver.elements import ElementReader
from agui_fixture.driver.launch import first_line
from agui_fixture.driver.options import Check
from agui_fixture.driver.tab import FrozenError, Tab
from agui_fixture.driver.user import Habits, Look, NoMatchError, ObstacleError, User
from agui_fixture.model.findings import At
from agui_fixture.model.page import Ui
from agui_fixture.model.results import Row


@dataclass
class Site:
    """The app under test, and what has been learnt of it."""

    url: str
    ui: Ui
    check: Check
    keeps_trials: bool = True  # The server outlives the command, so somebody may look at its trials.
    habits: Habits = field(default_factory=Habits)
    info: dict[str, Any] | None = None
    first_input: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    id: str
    case: Case
    own: bool = False  # The server does not have this case, so the trial is given it.
    counts: bool = True
    healthy: Sequence[str] = ()
    keeps_writes: bool = False
    rerun: str | None = None
    alone: bool = False  # Nothing else runs, and each wait has some real time added.
    pictures: Sequence[At] = ()
    last_picture: bool = False  # The last screen is pictured even after a pass.
    notes: Sequence[str] = ()
    acting: "Callable[[Tab, Trial, Job, User], Awaitable[None]] | None" = None  # It takes the place of `act`.


@dataclass
class Take:
    job: Job
    trial: Trial
    row: Row
    look: Look | None = None
    prompts: dict[int, list[str]] = field(default_factory=dict)
    learnt: dict[str, Any] = field(default_factory=dict)

    @property
    def codes(self) -> set[str]:
        return {finding["code"] for finding in self.row["findings"]}


def new_trial(client: Client, job: Job, info: dict[str, Any] | None = None) -> Trial:
    trial = client.trial(f"check-{secrets.token_hex(4)}")
    if job.own:
        trial.put_case(job.id, job.case.to_document())
    if info is not None or not job.counts:
        trial.set_up(experiment=not job.counts, info=info)
    return trial


def report(trial: Trial, job: Job, *observations: dict[str, Any]) -> Row:
    if observations:
        trial.client.observe(*({"runId": trial.id, "caseId": job.id, **each} for each in observations))
    return trial.results(job.id)["results"][0]


def unplayed(client: Client, job: Job, code: str, message: str) -> Take:
    """A row for a case that no tab took."""
    trial = new_trial(client, job)
    return Take(job, trial, report(trial, job, {"obstacle": {"code": code, "message": message}, "done": True}))


def attached_script(trial: Trial, job: Job, site: Site, pauses: bool) -> str:
    options = {
        "agentUrls": site.check.agent_urls,
        "allowWrites": site.check.allow_writes,
        "keepWrites": job.keeps_writes,
    }
    ui, healthy = site.ui.model_dump(exclude_none=True), list(job.healthy)
    return trial.attach(job.id, ui=ui, driven=True, pauses=pauses, healthy=healthy, rerun=job.rerun, **options)[
        "script"
    ]


async def take(tab: Tab, trial: Trial, job: Job, site: Site) -> Take:
    case, told = job.case, list[dict[str, Any]]({"note": note} for note in job.notes)
    pictures: dict[str, dict[str, Any]] = {}
    reader = ElementReader(tab.page, case.expect.targets)

    async def on_pause(at: At, lines: list[str] | None) -> None:
        with suppress(Error):  # What could not be read is missing, and the judge says so.
            if case.expect.targets:
                told.append({"elements": {"at": at, "found": await reader.read(lines)}})
            if at in job.pictures:
                pictures[str(at)] = {"picture": {"at": at, "jpeg": await tab.picture()}}

    tab.on_pause = on_pause if case.expect.targets or job.pictures else None
    await tab.prepare(await asyncio.to_thread(attached_script, trial, job, site, bool(tab.on_pause)), job.keeps_writes)
    user = User(tab, site.ui, site.check, site.habits, site.check.grace if job.alone else 0)
    look, learnt = None, dict[str, Any]()
    try:
        try:
            await user.arrive(site.url, may_break="info" in case.routes)
            await (job.acting(tab, trial, job, user) if job.acting else act(user, case))
        except ObstacleError as error:
            lacks = isinstance(error, NoMatchError) and "target" in case.needs
            told.append({"obstacle": {"code": "does-not-apply" if lacks else error.code, "message": str(error)}})
        look = await tab.call("later")
        if cause := look["unreachable"] or tab.ward.stopped:
            told.append({"obstacle": {"code": "unreachable", "message": cause}})
        learnt = {} if job.counts else await tab.call("learnt")
    except (FrozenError, Error) as error:
        # A starved machine can cause either, so it is held against the app only when nothing else runs.
        what = f"The page crashed or left: {first_line(error)}" if isinstance(error, Error) else "The page froze."
        blamed = job.alone and not tab.page.is_closed()  # A closed page is a person's doing, not the app's.
        told.append({"obstacle": {"code": "crash" if blamed else "not-driven", "message": what}})
        await tab.page.context.close()
    for picture in pictures.values():
        await asyncio.to_thread(trial.client.observe, {"runId": trial.id, "caseId": job.id, **picture})
    row = await asyncio.to_thread(report, trial, job, *told, {"done": True})
    if (job.last_picture or (job.counts and row["verdict"] in ("fail", "not-observed"))) and not tab.page.is_closed():
        with suppress(Error):
            row = await asyncio.to_thread(report, trial, job, {"picture": {"jpeg": await tab.picture()}})
    return Take(job, trial, row, look, user.prompts, learnt)


async def act(user: User, case: Case, allows: Callable[[UserStep], Awaitable[bool]] | None = None) -> None:
    for target in case.expect.targets:
        await user.matches(target)  # Only the browser knows every way in which a target can be malformed.
    if not case.user:
        await user.rest()
    for step in case.user:
        # One prompt may stand for several questions, and a tool may turn out to need no answer.
        answered = user.look["runs"] >= len(case.turns) and not user.look["prompt"]
        if not (step.action == "approve" and answered) and (allows is None or await allows(step)):
            await user.do(step, case.input)
