"""The laws on whether a page shows what it was sent."""

import re
from collections import Counter
from collections.abc import Iterator

from agui_fixture.engine.journal import Ended, Run
from agui_fixture.engine.laws.quoting import name, quote, subject
from agui_fixture.engine.seen.film import Still
from agui_fixture.engine.seen.marks import is_payload, squeezed
from agui_fixture.engine.seen.reference import Showing
from agui_fixture.engine.seen.story import SpokenMessage
from agui_fixture.engine.seen.view import View
from agui_fixture.model.findings import Finding, fault
from agui_fixture.model.frames import Item
from agui_fixture.text import without_payloads, without_secrets

_JUNK = re.compile(r"(?<![A-Za-z])(?:undefined|NaN|Invalid Date)(?![A-Za-z]{3})|\[object Object\]")
# An error message may well speak of `undefined`. It is junk only where it stands in for the message itself.
_JUNK_AS_MESSAGE = re.compile(r"(?:^|(?<=: ))undefined(?=\W*$)|\[object Object\]")
# A Markdown renderer drops or rewrites what these lines hold.
_MARKUP = re.compile(r"\]\(|\]\[|<[/a-zA-Z]|&\w+;|```|~~~|\$|\\|^\s*\[")
_LIST_MARK = re.compile(r"^\s*(?:\d+[.)]|[-*+] \[[ xX]\])\s")
# Times, durations and ids differ between any two runs.
_VOLATILE = re.compile(
    r"\d+:\d\d(?::\d\d)?(?: ?[AP]M)?|[\d.]+ ?(?:ms|s|sec\w*|min\w*)\b|[\w-]*\d[\w-]{7,}|[\w-]{7,}\d[\w-]*", re.I
)
# A chat may take its oldest messages out of the page.
_LATEST_MESSAGES = 10


def crash(view: View) -> Finding | None:
    film = view.film
    if all(still.frame.input == "gone" for still in film) and (film[0].frame.errors or not film[0].items):
        return fault("crash", "ui-update", _crashed(view, "The page does not come up", film[0]), film[0].at)
    gone = [still for still in film if still.frame.input == "gone" and film[0].frame.input != "gone"]
    for still in gone:
        blank = not any(item.kind == "text" for item in still.visible)
        lasts = all(later.frame.input == "gone" for later in film[still.position :])
        # A form may give way to its outcome, as it does in a healthy run, and a prompt may take the text box's place.
        usual = any(run.film[-1].frame.input == "gone" for run in view.reference.runs[:1])
        usual = usual or view.awaits_answer(len(film) - 1) or "retry" in film[-1].frame.offers
        if lasts and (blank or still.frame.errors or not usual):
            return fault(
                "crash",
                "ui-update",
                _crashed(view, "The page went blank" if blank else "The text box is gone", still),
                still.at,
            )
    return None


def _crashed(view: View, what: str, still: Still) -> str:
    errors = [*still.frame.errors, *still.frame.logged]
    return f"{what}: {without_payloads(errors[0], view.film.typed)}" if errors else f"{what}."


def junk(view: View) -> Finding | None:
    """Junk that the healthy run shows too is reported for that run, so it gives way to other junk that stays."""
    found, known = list(_junk_items(view)), view.reference.known
    if not found:
        return None
    lasting = ((still, item) for still, item in found if view.mark(item) not in known and item in view.film[-1].items)
    still, item = next(lasting, found[0])
    return fault("junk", "ui-update", f"{quote(item.value or item.text)} shows.", still.at, subject(view, item))


def _junk_items(view: View) -> Iterator[tuple[Still, Item]]:
    said = " ".join([*view.story.said, *view.story.spoken()])
    checked = {f"{item.text} {item.value}" for item in view.film[0].items}
    for still in view.film:
        for item in still.visible:
            text = f"{item.text} {item.value}"
            if text not in checked and item.kind != "icon":
                checked.add(text)
                words = (_JUNK_AS_MESSAGE if "Error" in text or item.alarm else _JUNK).findall(text)
                if not is_payload(text.removeprefix("[object Object]")) and any(word not in said for word in words):
                    yield still, item


def differs(view: View) -> Finding | None:
    same_screen = view.play.loaded.case.expect.same_screen and view.twins
    # Where this run alone has wrong text, that explains why its screen differs.
    compares = same_screen and (view.reference.loses_text or not wrong_text(view))
    return _doubled_card(view) or (_other_screen(view) if compares else None)


def wrong_text(view: View) -> Finding | None:
    """This part of `differs` stands apart, so that an app which loses text in every run can show other faults."""
    film, reference = view.film, view.reference
    # Without a healthy run, only a page that echoes the user's message is known to be a chat.
    if not (reference.shows_text if reference.runs else any(item.chat for item in film[-1].items)):
        return None
    start = max(film.actions("new_thread", "reload"), default=0)
    ended = {entry.turn for entry in view.play.of(Ended) if entry.how != "left"}
    troubled = {failure.at["turn"] for failure in view.story.failures if not failure.of_tool}
    thread = view.play.of(Run)[-1].thread if view.play.of(Run) else None
    turns = {
        run.turn for run in view.play.of(Run) if run.thread == thread and view.story.is_legal(run.turn)
    } & ended - troubled
    messages = [
        message for message in view.story.messages if message.pieces and start < film.reaching(message.pieces[0][0])
    ]
    for message in messages[-(_LATEST_MESSAGES if reference.keeps_history else 1) :]:
        # A retry or an edit may take an earlier exchange off the page, so each is read at its own end.
        end = film.next_action(film.reaching(message.pieces[-1][0]))
        # A run that went wrong owes no reply, but an app that cuts every reply short must not pass with a part.
        is_part = reference.loses_text and any(map(view.mark.repeats_stream, view.since(message, end)))
        is_owed = message.pieces[0][0]["turn"] in turns or is_part
        if is_owed and not message.replaced and (finding := _wrong_message(view, message, end)):
            return finding
    return None


def _wrong_message(view: View, message: SpokenMessage, end: int) -> Finding | None:
    still, spoken = view.film[end], "|".join(map(squeezed, [*view.story.spoken(), *view.story.said]))
    lines = [_LIST_MARK.sub("", line) for line in message.text.splitlines() if not _MARKUP.search(line)]
    blocks = Counter(squeezed(item.text) for item in still.items if item.kind == "text")
    for line in (line for line in lines if squeezed(line)):
        shown = view.times_shown(line, end)
        if not shown:
            text, at = "", message.pieces[-1][0]
            drawn = "".join(squeezed(item.text) for item in view.since(message, end))
            for place, delta in message.pieces[:200]:
                text += delta
                if _MARKUP.search(text) or squeezed(text) not in drawn:
                    at = place
                    break
            return fault("differs", "ui-update", _lost_text(view, message, end), at, "lost text")
        allowed = spoken.count(squeezed(line)) * view.reference.copies + view.times_shown(line, 0)
        if len(line) > 11 and max(shown, blocks[squeezed(line)]) > allowed:
            twice = next(
                (each for each in view.film[: end + 1] if view.times_shown(line, each.position) > allowed), still
            )
            return fault(
                "differs", "ui-update", f"{quote(line)} shows more often than it was sent.", twice.at, "doubled text"
            )
    return None


def _lost_text(view: View, message: SpokenMessage, position: int) -> str:
    whole = " ".join(message.text.split())
    parts = [item.text for item in view.since(message, position) if squeezed(item.text) in squeezed(whole)]
    kept = max(parts, key=len, default="")
    whole, kept = without_secrets(whole), without_secrets(kept)
    whole = whole if len(whole) < 80 else f"{whole[:77]}…"
    return f'Of the reply "{whole}", only "{kept[:80]}" shows.' if kept else f'The reply "{whole}" does not show.'


def _doubled_card(view: View) -> Finding | None:
    calls, last = view.story.calls.values(), view.film[-1]
    if not calls or view.troubles or any(call.name not in view.reference.success for call in calls):
        return None
    allowed = sum((view.reference.success[call.name] for call in calls), view.idle)
    for item in last.items:
        mark = view.mark(item)
        # A list in a result has as many rows as the result says.
        if mark and not item.listed and view.is_success(mark) and view.mark.of(last)[mark] > allowed[mark]:
            twice = next(still for still in view.film if view.mark.of(still)[mark] > allowed[mark])
            return fault("differs", "ui-update", f"{name(item)} shows twice for one call.", twice.at, "a doubled card")
    return None


def _other_screen(view: View) -> Finding | None:
    """Where the healthy run was played twice, what differs between the two is left out."""
    twins, twin = view.twins, view.twins[-1]
    # What moves by itself, or differs from one load to the next, is no part of the content.
    pairs = [(view, 0, twin, 0), (twin, -2, twin, -1), (view, -2, view, -1), (twins[0], -1, twin, -1)]
    unsteady = set()
    for one, here, other, there in pairs:
        left, right = _lines(one, here, view), _lines(other, there, view)
        unsteady |= {_shape(line) for line in (left - right) + (right - left)}
    mine, theirs = _lines(view, -1, view), _lines(twin, -1, view)
    # Lost text is a finding of its own, so the replies of an app that loses it are not compared.
    spoken = "|".join(map(squeezed, view.story.spoken())) if view.reference.loses_text else ""
    extra, missing = (
        [line for line in lines if _shape(line) not in unsteady and not (spoken and squeezed(line) in spoken)]
        for lines in (mine - theirs, theirs - mine)
    )
    if extra:
        first = next(still for still in view.film if _lines(view, still.position, view)[extra[0]] > theirs[extra[0]])
        return fault(
            "differs",
            "ui-update",
            f"{quote(extra[0])} shows here, and not when the same content comes another way.",
            first.at,
        )
    if missing:
        said = squeezed(missing[0])
        sent = [at for at, event in view.timeline.events() if said in squeezed(str(event))]
        message = f"{quote(missing[0])} does not show here, and does when the same content comes another way."
        return fault("differs", "ui-update", message, sent[-1] if sent else view.timeline.end())
    return None


def _lines(run: Showing, position: int, view: View) -> Counter[str]:
    """What any reply has, such as Copy or the speaker's name, comes and goes with how messages are grouped."""
    items = [
        item
        for item in run.film[position].visible
        if item.kind in ("text", "field", "button") and not is_payload(item.text)
    ]
    of_replies = {mark for mark in view.reference.common if mark.kind == "button" or mark not in view.idle}
    items = [item for item in items if run.mark(item) not in of_replies]
    return Counter(_VOLATILE.sub("…", f"{item.text} {item.value}".strip()) for item in items)


def _shape(line: str) -> str:
    return re.sub(r"\d+", "#", line)
