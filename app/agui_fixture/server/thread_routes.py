"""CopilotKit's thread routes. A thread is the runs of a trial that share a `threadId`."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from time import monotonic, time
from typing import Annotated, Any
from urllib.parse import parse_qsl

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import to_json
from typing_extensions import TypedDict

from agui_fixture import limits
from agui_fixture.engine import replay
from agui_fixture.engine.journal import Addressed, Ended, ThreadDeleted, ThreadEdited
from agui_fixture.errors import FixtureError, not_found
from agui_fixture.protocol import copilotkit, sse, threads
from agui_fixture.protocol.events import Event
from agui_fixture.server.asgi import JSON, Reply, invalid
from agui_fixture.server.service import Service
from agui_fixture.server.store import StoredTrial

Record = dict[str, Any]
_READERS: dict[str, Callable[[list[Event]], Any]] = {
    "messages": threads.messages_of,
    "events": list,
    "state": threads.state_of,
}
_UNEDITED = {"name": None, "archived": False}
# The journal's times are monotonic, and this turns them into dates.
_EPOCH = time() - monotonic()


class _Edit(TypedDict, total=False):
    name: Annotated[str, Field(max_length=limits.THREAD_NAME_LENGTH)] | None
    archived: bool


class _PostedEdit(_Edit, total=False):
    body: _Edit  # The single-route transport puts the edit here.


_posted = TypeAdapter(_PostedEdit)


def answer(service: Service, route: copilotkit.Route, trial_id: str | None, raw: bytes) -> Reply:
    editable = copilotkit.edits_threads(service.info(trial_id))
    if route.action == "list":
        return 200, [JSON], to_json(_listed(service, trial_id, dict(parse_qsl(route.query)), editable))
    if route.action == "clear":
        for trial, record in list(_records(service, trial_id)):
            _delete(service, trial, record["id"])
        return 204, [], b""
    thread = route.thread or ""
    if route.action in _READERS:
        events = [event for play in service.plays(trial_id) for event in replay.stored_events(play, thread)]
        return 200, [JSON], sse.to_bytes(sse.dumps({route.action: _READERS[route.action](events)}))
    if route.action == "subscribe" or not editable:
        raise FixtureError(
            "Only a runtime with CopilotKit Intelligence changes threads or tells of changes. "
            "To rename, archive and delete them here, set `info: {threadEndpoints: {mutations: true}}`.",
            title="Missing CopilotKitIntelligence configuration",
        )
    return 200, [JSON], to_json(_change(service, route.action, trial_id, thread, raw))


def _listed(service: Service, trial_id: str | None, query: dict[str, str], paged: bool) -> Record:
    records = [
        record
        for _, record in _records(service, trial_id)
        if query.get("agentId") in (None, record["agentId"])
        and (query.get("includeArchived") == "true" or not record["archived"])
    ]
    records.sort(key=lambda record: record["updatedAt"], reverse=True)
    start, limit = (_number(query, name) if paged else 0 for name in ("cursor", "limit"))
    end = start + (limit or len(records))
    return {"threads": records[start:end], "nextCursor": str(end) if end < len(records) else None}


def _number(query: dict[str, str], name: str) -> int:
    text = query.get(name, "0")
    if not text.isdecimal() or len(text) > 9:
        raise FixtureError(f"{name}: should be a whole number.", status=400, title="Invalid request")
    return int(text)


def _records(service: Service, trial_id: str | None) -> Iterator[tuple[StoredTrial, Record]]:
    """With no trial in the URL, each thread is a trial of its own, which has the thread's id."""
    if trial_id is None:
        for trial in service.store.trials.values():
            yield from ((trial, record) for record in _threads_of(trial) if record["id"] == trial.id)
    elif held := service.store.trials.get(trial_id):
        yield from ((held, record) for record in _threads_of(held))


def _threads_of(trial: StoredTrial) -> list[Record]:
    """A thread is listed once a run on it has ended."""
    runs = []
    for play in trial.plays.values():
        agents, kept = dict(play.of(Addressed)), {run.turn: run.thread for run in replay.kept_runs(play)}
        runs += [(end.time, kept[end.turn], agents.get(end.turn)) for end in play.of(Ended) if end.turn in kept]
    records: dict[str, Record] = {}
    for ended, id, agent in sorted(runs, key=lambda run: run[0]):
        date = datetime.fromtimestamp(_EPOCH + ended, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        new = {"id": id, **_UNEDITED, "organizationId": "", "createdById": "", "createdAt": date}
        records.setdefault(id, new).update(agentId=agent or "default", updatedAt=date)
    for edit in trial.setup.of(ThreadEdited):
        records.get(edit.thread, {}).update(edit.fields)
    return list(records.values())


def _change(service: Service, action: str, trial_id: str | None, thread: str, raw: bytes) -> Record:
    trial, record = next((found for found in _records(service, trial_id) if found[1]["id"] == thread), (None, {}))
    if trial is None:
        raise not_found(
            "Thread", f"No run has ended on the thread {thread!r:.220}. GET /threads lists those there are."
        )
    if action == "delete":
        _delete(service, trial, thread)
        return {"threadId": thread, "deleted": True}
    fields = {"archived": True} if action == "archive" else _edit(raw)
    trial.setup.add(ThreadEdited(thread, fields))
    service.store.grow(trial, 500 + 4 * len(raw))
    return {"threadId": thread, **fields} if action == "archive" else record | fields


def _edit(raw: bytes) -> Record:
    try:
        posted = _posted.validate_json(raw)
    except ValidationError as error:
        raise invalid(error, 400) from None
    return dict(posted.get("body", posted))


def _delete(service: Service, trial: StoredTrial, thread: str) -> None:
    """The runs stay in the journal as evidence, and are only no longer told."""
    for play in trial.plays.values():
        ended = {entry.turn for entry in play.of(Ended)}
        for run in replay.kept_runs(play):
            if run.thread == thread and run.turn in ended:
                play.add(ThreadDeleted(run.turn))
    trial.setup.add(ThreadEdited(thread, _UNEDITED))
    service.store.grow(trial, 500)
