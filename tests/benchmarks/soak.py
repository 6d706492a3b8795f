"""Memory over 200,000 trials, and a failure from before them that must still keep the status from passing."""

import json

from tests.benchmarks.harness import BASE, fixture, megabytes, request, serving, wrk


def main():
    with serving(fixture("--pace", 0)) as server:
        for _ in range(2):
            request(server.port, "POST", f"/trials/first{BASE}/approval-required")
        total, samples = 0, []
        while total < 200_000:
            total += wrk(server.port, f"{BASE}/tool-failure", 4)[0]
            samples.append(f"{megabytes(server.pid, 'VmRSS'):.0f} MB at {total}")
        results = json.loads(request(server.port, "GET", "/results?trial=first"))
    assert results["evicted"] == {"approval-required": 1} and results["status"] != "pass"
    print(f"memory by trials played: {', '.join(samples)}")
