"""Attaches an unchanged page to a case."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Body, Request

from agui_fixture.engine.journal import Attached
from agui_fixture.errors import conflict, not_found
from agui_fixture.model.api import AttachReply, Named
from agui_fixture.model.page import PageOptions, Ui
from agui_fixture.protocol import traffic
from agui_fixture.protocol.copilotkit import Info
from agui_fixture.server.agent import PREFIX
from agui_fixture.server.page_script import page_script
from agui_fixture.server.routing import ERRORS, ControlRoute, Served, base_url

router = APIRouter(tags=["trials"], route_class=ControlRoute, responses=ERRORS)


@router.post("/trials/{trial:text}/cases/{case}/attach")
async def attach(trial: str, case: str, options: PageOptions, request: Request, service: Served) -> AttachReply:
    """Gives the script that a browser runs before the app's own, to redirect its runs and read its page."""
    loaded, known = service.case(trial, case), service.store.trials.get(trial)
    if known and case in known.plays:
        raise conflict("This trial has begun the case. Use a new trial id, or DELETE /results?trial= first.")
    for id in options.healthy:
        if not service.plays(id):
            raise not_found("Trial", f"The healthy run {id!r:.220} is not held. Raise --max-trials or --retention.")
    healthy = tuple(play for id in options.healthy for play in service.plays(service.trial(id).id))
    options = service.options.page_defaults().model_copy(
        update={name: value for name, value in options if value is not None}
    )
    ui, agent_urls = options.ui or Ui(), options.agentUrls or []
    service.trial(trial).play(loaded).add(Attached(ui, healthy, options.rerun))
    server = base_url(request)
    place = {
        "server": server,
        "trial": trial,
        "case": case,
        "target": f"{server}/trials/{quote(trial, safe='')}{PREFIX}/{case}",
    }
    script = page_script(place, loaded.case, options, ui, agent_urls, service.own_info(trial) is None)
    return {
        "script": script,
        "agentUrls": agent_urls,
        "agentRequests": traffic.agent_requests(traffic.url_pattern(agent_urls)),
        "infoRequests": traffic.INFO_REQUESTS,
        "targets": loaded.case.expect.targets,
    }


@router.post("/trials/{trial:text}/info", include_in_schema=False)
async def keep_info(trial: str, info: Annotated[Info, Body()], service: Served) -> Named:
    """An attached page hands over what the app's own runtime answered."""
    held = service.trial(trial)
    held.setup.add(service.configured(trial)._replace(info=info))
    service.store.grow(held, 20 * len(str(info)))
    return {"id": trial}


@router.post("/trials/{trial:text}/count", include_in_schema=False)
async def count(trial: str, service: Served) -> Named:
    """A driver has seen a fault in a healthy run, which was set up as an experiment."""
    service.trial(trial).setup.add(service.configured(trial)._replace(experiment=False))
    return {"id": trial}
