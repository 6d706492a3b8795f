"""The real HttpAgent is the judge of each case's `valid` flag."""


def test_the_http_agent_agrees_with_every_valid_flag(server, http_agent):
    cases = server.http.get("/cases").json()["cases"]
    jobs = [{"url": f"{server.url}/agent-ui-debug-fixture/{case['id']}", "method": "GET"} for case in cases]
    judged = {
        case["id"]: stream["accepted"]
        and [event["type"] for event in stream["events"][-1:]] in (["RUN_FINISHED"], ["RUN_ERROR"])
        for case, [stream] in zip(cases, http_agent(jobs), strict=True)
    }
    assert judged == {case["id"]: case["valid"] for case in cases}
    assert set(judged.values()) == {True, False}
