"""Fits a case to the app: it borrows the app's own tools and context, or says why the case does not apply."""

from dataclasses import replace

from agui_fixture.cases.case import Case, Override
from agui_fixture.cases.catalogue import is_built_in
from agui_fixture.cases.forks import DeclaredTool
from agui_fixture.cases.overrides import Overrider, tool_names
from agui_fixture.cases.transports import misfit
from agui_fixture.cases.values import escaped
from agui_fixture.driver import lessons
from agui_fixture.driver.learning import Knowledge, asks_by_interrupt, declared_tools
from agui_fixture.driver.stage import Stage
from agui_fixture.driver.take import Job
from agui_fixture.driver.user import listed
from agui_fixture.protocol.request import at


class DoesNotApplyError(Exception):
    pass


def apart_from_own_tools(job: Job, stage: Stage) -> Job:
    """The app would run a built-in case's backend tool if it declares one of the same name, so that gets another."""
    case, document = job.case, job.case.to_document()
    own = case.tool.name if case.tool and "frontend-tool" in case.needs else None
    taken = {tool["name"] for tool in declared_tools(stage)} & set(tool_names(document)) - {own}
    if not (taken and is_built_in(job.id)):
        return job
    renamed = Overrider({name: Override(name=f"{name}_remotely") for name in taken}).rewrite(document)
    return replace(job, case=Case.model_validate(renamed), own=True)


def fitted(job: Job, stage: Stage, known: Knowledge) -> Job:
    case, first = job.case, stage.site.first_input
    declared = {tool["name"] for tool in declared_tools(stage)}
    # A click or a key on the app's own controls could change real data, as a made-up call could.
    touches = any(step.action in ("click", "double-click", "press") for step in case.user)
    keeps_writes = touches or not declared.isdisjoint(tool_names(case.to_document()))
    job = replace(job, healthy=known.healthy, keeps_writes=keeps_writes)
    if reason := misfit(case, bool(known.reply.learnt.get("onChannel"))):
        raise DoesNotApplyError(reason)
    approval = next((take for take in known.takes if take.job.id == lessons.APPROVAL), None)
    # A case in which nobody answers is played all the same, since an app with no prompt may still act unasked.
    answers = any(step.action != "send" for step in case.user) and "frontend-tool" not in case.needs
    if approval and "does-not-apply" in approval.codes and asks_by_interrupt(case) and answers:
        raise DoesNotApplyError(approval.row["waitingFor"])
    if "state" in case.needs and not first.get("state"):
        raise DoesNotApplyError("The app sends no shared state with its first message.")
    if {"info", "connect", "threads"} & set(case.needs) and not known.reply.learnt.get("viaRuntime"):
        raise DoesNotApplyError("The case needs an app that talks to a CopilotKit runtime, and this one does not.")
    if "frontend-tool" in case.needs and case.tool and case.tool.name not in declared:
        with_args = {tool["name"] for tool in declared_tools(stage) if at(tool, "parameters", "required")}
        tool = _borrowed(case, [tool for tool in known.tools if case.tool.args or tool.name not in with_args])
        note = f"The case borrowed the app's tool {tool.name}."
        overrides = {
            case.tool.name: Override(name=escaped(tool.name), args=escaped(tool.args) if case.tool.args else None)
        }
        document = Case.model_validate(Overrider(overrides).rewrite(case.to_document()))
        job = replace(job, case=document, own=True, keeps_writes=True, notes=[note])
    entries = [at(entry, "description") for entry in first.get("context") or ()]
    if case.needed_context and not set(case.needed_context) <= set(entries):
        if not entries:
            raise DoesNotApplyError("The app sends no context.")
        turns = [
            turn.model_copy(update={"when": turn.when.model_copy(update={"context": entries[:1]})})
            if turn.when and turn.when.context
            else turn
            for turn in job.case.turns
        ]
        job = replace(job, case=job.case.model_copy(update={"turns": turns}), own=True)
    return job


def _borrowed(case: Case, tools: list[DeclaredTool]) -> DeclaredTool:
    assert case.tool
    if "named-tool" in case.needs:
        raise DoesNotApplyError(f"The case needs a frontend tool named `{case.tool.name}`. Rename it with `overrides`.")
    asks = any(step.approval and step.approval.style == "tool" for turn in case.turns for step in turn.steps)
    role = "human" if asks else "frontend"
    fitting = [tool for tool in tools if tool.role == role and not tool.choices]
    if asks and not fitting and (choices := [button for tool in tools for button in tool.choices]):
        seen = f"These were seen: {listed(choices)}. If one does, set `ui.actions.approve`."
        raise DoesNotApplyError(f"No button of the app's prompts clearly approves. {seen}")
    if not fitting:
        what = (
            "that a person answers"
            if asks
            else "that runs in the page" + ("" if case.tool.args else " without arguments")
        )
        raise DoesNotApplyError(f"The app declares no tool {what}.")
    return max(fitting, key=lambda tool: bool(tool.args))
