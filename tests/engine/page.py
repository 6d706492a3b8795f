"""Plays a case as an attached page would, with frames that the test writes."""

import json

from agui_fixture.engine import intake, stepping
from agui_fixture.engine.journal import Attached, Ended, Held, Stopped
from agui_fixture.model.page import Ui
from tests.engine.support import begun, brief, judged, numbered, report
from tests.reporting import DONE

SPINNER = {"kind": "busy", "text": "spinner"}


def alert(text):
    return {"text": text, "alarm": True}


def button(text):
    return {"kind": "button", "text": text}


def field(text, value):
    return {"kind": "field", "text": text, "value": value}


def write(path="/api/notes", digest="march", **more):
    return {"method": "POST", "path": path, "digest": digest, **more}


def shows(*items, **frame):
    """What stands below the earlier exchanges, and other fields of the frame. A string is a block of text."""
    return {"items": [{"text": item} if isinstance(item, str) else item for item in items], **frame}


class Page:
    def __init__(self, case, healthy=(), idle=("Notes",), tools=(), **ui):
        self.play, self.tools, self.frames = begun(case), [{"name": name} for name in tools], []
        self.play.add(Attached(Ui(**ui), tuple(page.play for page in healthy), None))
        self.above, self.now, self.last = shows(*idle)["items"], shows(), []
        self.at, self.streams, self.click = {"turn": 0, "index": 0, "type": "PAGE_LOAD"}, 0, ""
        self.take("rest")

    def take(self, moment, screen=None, **more):
        """A screen stays until the next one. Its calls and errors happen once."""
        self.now = screen or self.now
        items = self.now["items"] if self.now.get("alone") else self.above + self.now["items"]
        head = next((at for at, item in enumerate(items) if [item] != self.last[at : at + 1]), len(items))
        frame = {"at": self.at, "moment": moment, "input": "ready", "streams": self.streams, **self.now, **more}
        self.frames.append({"frame": {**frame, "head": head, "items": items[head:]}})
        self.now = {key: value for key, value in self.now.items() if key not in ("calls", "errors", "logged")}
        self.last = items
        return self

    def act(self, name, then=None, typed=None):
        self.at = {**self.at, "index": self.at["index"] + 1, "type": f"USER_{name.upper()}"}
        self.click = name if name in ("approve", "reject") else "other"
        self.take("action", typed=typed)
        return self.take("rest", then) if then else self

    def send(self, text="Hello", body=None, keeps=True, **screens):
        """With `keeps`, what the last exchange showed stays above the new message."""
        self.act("send", typed=text)
        self.above = [*self.above, *(self.now["items"] if keeps else ()), {"text": text, "chat": True}]
        self.now = shows()
        return self.run(body or {"messages": [{"id": "m", "role": "user", "content": text}]}, **screens)

    def run(self, body=None, **screens):
        """`screens` has the screen that follows each type of event. The user stops a stream that hangs."""
        play, stepped = self.play, intake.Stepped(self.click, via_runtime=False)
        run = intake.begin(play, play.loaded.script(), {"tools": self.tools, **(body or {})}, stepped=stepped)
        http, self.streams, self.click = run.track.source.http, 1, ""
        for lines in stepping.stepped(play, run, http and (http.status, {}, b"")):
            for step in map(json.loads, lines.splitlines() if isinstance(lines, bytes) else ()):
                if "hold" in step:
                    self.act("stop")
                    play.add(Held(run.turn, "hang"))
                    play.add(Stopped(run.turn))
                if "end" in step:
                    self.streams = 0
                    play.add(Ended(run.turn, step["end"], 0))
                if step.get("at"):
                    self.at = step["at"]
                    self.take("step", screens.pop(self.at["type"], None))
        assert not screens, "The turn has no such event."
        return self.take("rest")

    def finish(self, later=None, also=(), last_frame=True, lost=None):
        """`later` is the screen once the page's timers have run on. `lost` is a frame that never arrives."""
        frames = numbered((self.take("later", later) if last_frame else self).frames)
        report(self.play, *(each for each in frames if each["seq"] != lost), *also, DONE)
        return self

    def verdict(self, later=None, **how):
        return brief(judged(self.finish(later, **how).play))
