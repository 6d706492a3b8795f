"""Works out which of the user's steps lead to which turn."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from agui_fixture.cases.forks.outline import Act, Plain, TurnOutline, exchanges, is_a

SENDS = ("send", "retry")
ANSWERS = ("approve", "reject", "click", "double-click", "press")


def with_actions(turns: list[TurnOutline], user: Sequence[Act], prompts: Collection[int]) -> list[TurnOutline]:
    queue, done = _Queue(list(user)), list(turns)
    spans = list(exchanges(turns))
    for count, span in enumerate(spans):
        follow_ups = span[1:]
        asked = [at for at in follow_ups if turns[at].kind == "resume" or "answer" in turns[at].when or at in prompts]
        asked = asked or list(follow_ups[-1:])
        for at in span:
            if at == span[0]:
                before = queue.message(len(spans) - count)
            else:
                before = queue.answer(last=at == asked[-1]) if at in asked else []
            done[at] = replace(turns[at], before=before, after=queue.during(turns[at]))
    done[-1] = replace(done[-1], after=[*done[-1].after, *queue.steps])
    return done


class _Queue:
    def __init__(self, steps: list[Act]) -> None:
        self.steps = steps

    def message(self, to_come: int) -> list[Act]:
        """With too few sends for the messages to come, some are sent by a click, as on a suggestion."""
        sends = self._places(SENDS)
        return self._through((sends if len(sends) >= to_come else self._places((*SENDS, *ANSWERS)))[:1])

    def answer(self, *, last: bool) -> list[Act]:
        end = min(self._places(SENDS), default=len(self.steps))
        places = [at for at in self._places(ANSWERS) if at < end]
        return self._through(places if last else places[:1])

    def during(self, turn: TurnOutline) -> list[Act]:
        gates = {item.value["name"] for item in turn.items if isinstance(item, Plain) and item.action == "gate"}
        places = [at for at in self._places(("release",)) if self.steps[at].value in gates][: len(gates)]
        if any(is_a(item, "hang") for item in turn.items) or "abortable" in turn.options:
            end = min(self._places(SENDS), default=len(self.steps))
            places += [at for at in self._places(("stop",))[:1] if at < end]
        return self._through(places)

    def _places(self, actions: Collection[str]) -> list[int]:
        return [at for at, step in enumerate(self.steps) if step.action in actions]

    def _through(self, places: list[int]) -> list[Act]:
        end = max(places, default=-1) + 1
        taken, self.steps = self.steps[:end], self.steps[end:]
        return taken
