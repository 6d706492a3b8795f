"""A typed client for a running server. It needs only the standard library, and never uses a proxy."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import quote, urlencode, urlsplit

from agui_fixture.errors import FixtureError
from agui_fixture.report import render

if TYPE_CHECKING:
    from agui_fixture.model.api import AttachReply, Brief, Cases, Comparison, StepAction, Stepping
    from agui_fixture.model.results import Results

DEFAULT_URL = "http://127.0.0.1:8420"


class Client:
    """Every method raises FixtureError when the server refuses, or does not answer within `timeout` seconds."""

    def __init__(self, url: str = DEFAULT_URL, *, timeout: float = 10) -> None:
        self.url = url.rstrip("/")
        self.timeout = timeout
        if not self.url.startswith(("http://", "https://")):
            raise FixtureError(f"{url!r} is not a server's URL. Write it like {DEFAULT_URL}.")

    def trial(self, id: str) -> Trial:
        """A handle on a trial. The server learns of the trial when it is first used."""
        return Trial(self, id)

    def health(self) -> None:
        self.request("GET", "/health")

    def cases(self) -> Cases:
        return cast("Cases", self.request("GET", "/cases"))

    def observe(self, *observations: Mapping[str, Any]) -> None:
        self.request("POST", "/observations", observations)

    def results(
        self,
        *,
        trial: str | Sequence[str] | None = None,
        cases: Sequence[str] = (),
        suites: Sequence[str] = (),
        wait: float = 0,
    ) -> Results:
        query = {"trial": () if trial is None else trial, "case": cases, "suite": suites, "wait": wait}
        found = self.request("GET", f"/results?{urlencode(query, doseq=True, errors='replace')}", wait=wait)
        if not (isinstance(found, dict) and found.keys() >= {"version", "status", "results", "evicted"}):
            raise self._stranger()
        return cast("Results", found)

    def forget(self, trial: str | None = None) -> int:
        """Forgets one trial, or all of them. Returns how many there were."""
        query = "" if trial is None else f"?{urlencode({'trial': trial})}"
        return int(self.request("DELETE", f"/results{query}")["forgotten"])

    def request(
        self, method: str, path: str, body: object = None, *, wait: float = 0, headers: Mapping[str, str] | None = None
    ) -> Any:
        """Calls a control route. A string is sent as it is, and any other body as JSON."""
        data = None if body is None else (body if isinstance(body, str) else json.dumps(body)).encode()
        try:
            parts = urlsplit(self.url)
            connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
            with closing(connect(parts.netloc, timeout=self.timeout + max(0, min(wait, 3600)))) as connection:
                connection.request(
                    method, parts.path + path, data, {"Content-Type": "application/json", **(headers or {})}
                )
                reply = connection.getresponse()
                content = reply.read()
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "strerror", None) or str(error).strip()
            message = f"No server answers at {self.url} ({cause}). Start `agui-fixture serve`, or check the URL."
            raise FixtureError(message, status=503, title="No server") from None
        try:
            answer = json.loads(content)
            if reply.status >= 300:
                raise FixtureError(answer["message"], status=reply.status, title=answer["error"])
        except (ValueError, KeyError, TypeError):
            raise self._stranger() from None
        return answer

    def _stranger(self) -> FixtureError:
        return FixtureError(f"What answers at {self.url} is not agui-fixture. Check the URL.", status=502)


class Trial:
    """One frontend taking one or more cases, under an id."""

    def __init__(self, client: Client, id: str) -> None:
        self.client = client
        self.id = id
        self.raised_for: set[str] = set()  # The cases on which `assert_passes` has raised.
        self._path = f"/trials/{quote(id, safe='')}"

    def __repr__(self) -> str:
        return f"Trial({self.id!r})"

    def url(self, case: str) -> str:
        """The `runtimeUrl`, or the agent's URL, that plays a case in this trial."""
        return f"{self.client.url}{self._path}/agent-ui-debug-fixture/{quote(case, safe='')}"

    def set_up(
        self,
        *,
        overrides: Mapping[str, Any] | None = None,
        experiment: bool = False,
        info: Mapping[str, Any] | None = None,
        transport: str | None = None,
    ) -> None:
        """Call it before the trial is played. An experiment does not count towards the status."""
        body = {"overrides": overrides or {}, "experiment": experiment, "info": info, "transport": transport}
        self.client.request("PUT", self._path, body)

    def case(self, case: str) -> Brief:
        """What a driver needs to know: the input, the user's actions and the phrases that are counted."""
        return cast("Brief", self.client.request("GET", f"{self._path}/cases/{quote(case, safe='')}"))

    def put_case(self, case: str, source: str | Mapping[str, Any]) -> str:
        """Gives this trial a case of its own, as YAML text or a mapping. Returns its URL."""
        self.client.request("PUT", f"{self._path}/cases/{quote(case, safe='')}", source)
        return self.url(case)

    def attach(self, case: str, **options: Any) -> AttachReply:
        """The script that attaches an unchanged page to the case. `/docs` lists the options."""
        path = f"{self._path}/cases/{quote(case, safe='')}/attach"
        return cast("AttachReply", self.client.request("POST", path, options))

    def release(self, gate: str) -> None:
        self.client.request("POST", f"{self._path}/gates/{quote(gate, safe='')}")

    def step(self, action: StepAction | None = None, id: int | None = None) -> Stepping:
        """Step mode. With no action, it only tells what is held."""
        body = action and {"action": action, "id": id}
        return cast("Stepping", self.client.request("POST" if action else "GET", f"{self._path}/step", body))

    def fork(self, case: str, change: Mapping[str, Any], *, id: str | None = None) -> Trial:
        """`change` holds exactly one of `input`, `toolResponse`, `at` (with `then`) and `fork`."""
        body = {"caseId": case, "id": id, "change": change}
        return Trial(self.client, self.client.request("POST", f"{self._path}/fork", body)["id"])

    def comparison(self) -> Comparison:
        """Where this fork left its original."""
        return cast("Comparison", self.client.request("GET", f"{self._path}/comparison"))

    def results(self, *cases: str, wait: float = 0) -> Results:
        return self.client.results(trial=self.id, cases=cases, wait=wait)

    def assert_passes(self, case: str, *more: str, wait: float = 10) -> None:
        """Waits for the verdicts on these cases. Raises an AssertionError that shows the first divergence."""
        __tracebackhide__ = True
        results = self.results(case, *more, wait=wait)
        if results["status"] != "pass":
            self.raised_for |= {case, *more}
            raise AssertionError(f"agui-fixture: {results['status']}\n\n{render(results, 'table')}")
