import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from agui_fixture.protocol import sse


def until(read):
    """The first true value that `read` gives."""
    deadline = time.monotonic() + 60
    while not (value := read()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.01)
    return value


def held(trial):
    return until(lambda: trial.step()["held"])[0]


def step_to(trial, type):
    while (hold := held(trial))["at"]["type"] != type:
        trial.step("next", hold["id"])
    return hold


def own_case(trial, *turns):
    """Each turn is a list of steps. Gives the case's URL."""
    return trial.put_case("own", {"version": 1, "plays_only": True, "turns": [{"steps": steps} for steps in turns]})


class Frontend:
    """Posts one run, and reads its stream in a thread."""

    def __init__(self, url, text="Hello", **body):
        self.data = b""
        body = {"threadId": "t", "runId": "r", "messages": [{"id": "m", "role": "user", "content": text}], **body}
        self._reading = ThreadPoolExecutor(1).submit(self._read, url, body)

    def _read(self, url, body):
        with httpx.stream("POST", url, json=body, timeout=60, trust_env=False) as reply:
            for chunk in reply.iter_raw():
                self.data += chunk

    @property
    def types(self):
        return [event["type"] for event in sse.decode(self.data)]

    @property
    def is_over(self):
        return self._reading.done()

    def finish(self):
        self._reading.result(60)
        return self
