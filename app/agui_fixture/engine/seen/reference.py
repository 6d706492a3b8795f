"""What an app shows when all is well, learnt from its healthy runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from agui_fixture.engine.evidence import in_order
from agui_fixture.engine.journal import Offered, Play
from agui_fixture.engine.seen.film import Film
from agui_fixture.engine.seen.marks import SUCCESS_WORDS, Mark, Marker, says_wait, squeezed
from agui_fixture.engine.seen.story import SpokenMessage, Story, ToolCall
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.frames import AppRequest, Item

# A user may answer a prompt with any of these actions.
ANSWERS = ("approve", "reject", "click", "press")


class Showing:
    """One play: what was said, and what was seen."""

    def __init__(self, play: Play, timeline: Timeline) -> None:
        self.play, self.timeline = play, timeline
        self.film = Film(item.frame for item in in_order(play)[0] if item.frame)
        self.story = Story(play, timeline)
        self.mark = Marker(self.story)
        self.declared = {name for offered in play.of(Offered) for name in offered.tools}

    def decided(self, call: ToolCall) -> int:
        """The first still that may show the call's outcome: after its result, the user's answer or its handler."""
        start = self.film.reaching(call.start)
        answers = [position + 1 for position in self.film.actions(*ANSWERS) if position >= start]
        if answers and answers[0] - 1 == next(position for position in self.film.actions() if position >= start):
            return min(answers[0], self.film.reaching(call.result))
        return self.film.reaching(call.result or call.end)

    def settled(self, call: ToolCall) -> int:
        """Like `decided`, but a call of the backend's is never settled without its result."""
        return self.decided(call) if call.result or call.name in self.declared else len(self.film)

    def writes(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, AppRequest]]:
        for still in self.film[start:stop]:
            calls = (call for call in still.frame.calls if not call.ambient and call.method not in ("GET", "HEAD"))
            yield from ((still.position, call) for call in calls)

    def since(self, message: SpokenMessage, position: int) -> list[Item]:
        """The blocks of text that have come since a message began."""
        before = {item.text for item in self.film[self.film.reaching(message.pieces[0][0]) - 1].items}
        items = (item for item in self.film[position].visible if item.kind == "text" and squeezed(item.text))
        return [item for item in items if item.text not in before]

    def times_shown(self, text: str, position: int = -1) -> int:
        return squeezed(self.film[position].text()).count(squeezed(text))


@dataclass
class Reference:
    runs: list[Showing] = field(default_factory=list)
    known: set[Mark] = field(default_factory=set)  # Whatever any healthy run showed.
    resting: set[Mark] = field(default_factory=set)  # Whatever one showed once it was over.
    placeholders: set[Mark] = field(default_factory=set)  # Whatever one showed only while arguments streamed.
    common: set[Mark] = field(default_factory=set)  # Whatever a plain reply shows.
    success: dict[str, Counter[Mark]] = field(default_factory=dict)  # What follows the success of each tool.
    cards: dict[str, set[Mark]] = field(default_factory=dict)  # For each tool that is drawn, its last words.
    proved: set[str] = field(default_factory=set)  # The selectors that were seen to match.
    routine: set[tuple[str, str, str]] = field(default_factory=set)  # The writes that go with any message.
    approved: set[tuple[tuple[str, str, str], str]] = field(default_factory=set)  # The writes that follow an Approve.
    yes: set[str] = field(default_factory=set)  # Digests of what the app sends for an Approve.
    choices: set[str] = field(default_factory=set)  # Other buttons whose click answered the agent.
    shows_text: bool = True
    keeps_history: bool = True
    copies: int = 1  # How often a reply shows, as when a side panel repeats it.
    loses_text: bool = False  # A plain reply does not show whole when it streams.

    @cached_property
    def hides_progress(self) -> bool:
        """The app shows in no way that a run is going on."""
        frames = [still.frame for run in self.runs for still in run.film if still.frame.streams]
        marked = self.passing or any(mark.kind == "busy" for mark in self.known - self.resting)
        return bool(frames) and not (marked or any("stop" in each.offers or each.input == "locked" for each in frames))

    @cached_property
    def passing(self) -> set[Mark]:
        """Amber counts as alarming, and is also the usual colour of a card at work."""
        stills = ((run, still) for run in self.runs for still in run.film)
        waiting = {run.mark(item) for run, still in stills for item in still.items if item.alarm and says_wait(item)}
        marks = (mark for mark in self.known - self.resting if mark.kind in ("text", "button"))
        return {mark for mark in marks if not mark.alarm or mark in waiting}


@lru_cache(maxsize=16)
def learnt(plays: Sequence[Play], lengths: Sequence[int]) -> Reference:
    """`lengths` makes a healthy run that has grown count as another."""
    reference = Reference([run for run in map(_showing, plays, lengths) if run.film])
    with_whole_args: set[Mark] = set()
    at_work = {mark for run in reference.runs for mark in _at_work(run)}
    for run in reference.runs:
        calls = run.story.calls.values()
        spans = [(run.film.reaching(call.start), run.film.reaching(call.end)) for call in calls]
        for still in run.film:
            marks = run.mark.of(still)
            with_whole_args.update(() if any(start <= still.position < end for start, end in spans) else marks)
            reference.known.update(marks)
            if still.rests:
                # While a call waits for the user, its card may rightly say that it is not done.
                waits = any(run.film.reaching(call.start) <= still.position < run.settled(call) for call in calls)
                unfinished = at_work | {*run.mark.count(filter(says_wait, still.items))} if waits else set()
                reference.resting.update(marks.keys() - unfinished)
            reference.proved.update(still.frame.matched)
        if not (run.story.calls or run.story.asks):
            _learn_replies(run, reference)
            reference.resting.update(_after_reasoning(run) - reference.common - at_work)
    reference.placeholders = reference.known - with_whole_args
    for run in reference.runs:
        _learn_tools(run, reference)
        _learn_approvals(run, reference)
    return reference


@lru_cache(maxsize=64)
def _showing(play: Play, length: int) -> Showing:
    return Showing(play, Timeline(play))


def _at_work(run: Showing) -> Iterator[Mark]:
    """What the cards show of calls that get their results with no wait for the user."""
    film = run.film
    for call in run.story.calls.values():
        start, end = film.reaching(call.start), film.reaching(call.result)
        if end < len(film) and not any(still.rests for still in film[start:end]):
            yield from (mark for still in film[start:end] for mark in run.mark.of(still) - run.mark.of(film[start - 1]))


def _after_reasoning(run: Showing) -> set[Mark]:
    """Words such as "Thought for a second" change with the clock, so what follows the reasoning is not passing."""
    end = run.film.reaching(run.story.last_thought) + 1
    after = run.mark.count(item for still in run.film[end:] for item in still.items if not says_wait(item))
    return after.keys() - {mark for still in run.film[:end] for mark in run.mark.of(still)} if after else set()


def _learn_replies(run: Showing, reference: Reference) -> None:
    messages = [message for message in run.story.messages if message.pieces]
    if reference.common or not messages:
        return
    reference.common.update(mark for still in run.film for mark in run.mark.of(still))
    reference.routine.update(call.kind for _, call in run.writes())
    first, last = messages[0], messages[-1]
    ends = [run.film.next_rest(run.film.reaching(message.pieces[-1][0])) for message in (first, last)]
    beginning = first.pieces[0][1]
    # A page that echoes the user's message is a chat, and so owes its reply.
    is_chat = any(item.chat for item in run.film[-1].items)
    reference.shows_text = is_chat or bool(run.times_shown(beginning, ends[0]) or run.times_shown(last.text, ends[1]))
    reference.keeps_history = bool(run.times_shown(beginning, ends[1]))
    reference.copies = max(1, run.times_shown(last.text, ends[1]))
    reference.loses_text = reference.shows_text and not run.times_shown(first.text, ends[0])


def _learn_tools(run: Showing, reference: Reference) -> None:
    film = run.film
    calls = sorted(((run.decided(call), call) for call in run.story.calls.values()), key=lambda pair: pair[0])
    for place, (decided, call) in enumerate(calls):
        if run.settled(call) >= len(film) or call.failure:
            continue
        following = [later - 1 for later, _ in calls[place + 1 :] if later > decided]
        end = min([film.next_rest(decided), *following[:1]])
        words = run.mark.of(film[end]) - run.mark.of(film[decided - 1])
        start = film.reaching(call.start)
        # A card may go back to a word that it had before its outcome, such as "Waiting".
        early = {mark for still in film[start:decided] for mark in run.mark.of(still) - run.mark.of(film[start - 1])}
        usual = reference.common | {mark for mark in early if not SUCCESS_WORDS.search(mark.words)}
        success = Counter({mark: count for mark, count in words.items() if mark not in usual})
        reference.success[call.name] = reference.success.get(call.name, Counter()) | success
        drawn = {item for still in film[start : end + 1] for item in still.visible} - set(film[start - 1].items)
        if any(run.mark(item) not in reference.common and not run.mark.is_spoken(item.text) for item in drawn):
            last = (run.mark(item) for item in film[end].visible if item in drawn and _tells_outcome(item))
            reference.cards[call.name] = {mark for mark in last if mark and mark not in reference.common}


def _tells_outcome(item: Item) -> bool:
    """The heading of a card that folds is a button, and may hold its status."""
    return item.kind == "text" or (item.kind == "button" and bool(SUCCESS_WORDS.search(item.text.casefold())))


def _learn_approvals(run: Showing, reference: Reference) -> None:
    for position in run.film.actions("approve"):
        writes = run.writes(position + 1, run.film.next_action(position) + 1)
        reference.approved.update((call.kind, call.digest) for _, call in writes)
    answers = {offered.turn for offered in run.play.of(Offered) if offered.answered}
    idle = {item.text for item in run.film[0].items}
    for click in (run.film[position] for position in run.film.actions("click")):
        turn, button = click.at["turn"] + 1, click.frame.pressed
        answered = turn in answers and run.film[run.film.next_action(click.position)].at["turn"] >= turn
        if answered and button and button not in idle:
            reference.choices.add(button)
    reference.yes.update(offered.digest for offered in run.play.of(Offered) if offered.click == "approve")
