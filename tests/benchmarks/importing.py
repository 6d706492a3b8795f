"""Prints the time and peak memory of `agui-fixture import`: python tests/benchmarks/importing.py"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

MB = 1024 * 1024


def run_entry(deltas):
    ids, message = {"threadId": "t", "runId": "r"}, {"messageId": "3f2b8c1e-7a54-4d09-9c66-0e1d5b7a2f48"}
    words = "the quick brown fox jumps over the lazy dog " * 2
    events = [
        {"type": "RUN_STARTED", **ids},
        {"type": "TEXT_MESSAGE_START", **message, "role": "assistant"},
        *({"type": "TEXT_MESSAGE_CONTENT", **message, "delta": f"{n} {words}"} for n in range(deltas)),
        {"type": "TEXT_MESSAGE_END", **message},
        {"type": "RUN_FINISHED", **ids},
    ]
    body = json.dumps({**ids, "messages": [{"id": "u", "role": "user", "content": "Tell me a story"}]})
    text = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
    return {
        "request": {"method": "POST", "url": "http://localhost/agent", "postData": {"text": body}},
        "response": {"status": 200, "content": {"mimeType": "text/event-stream", "text": text}},
    }


def private_entry(count):
    """Each field of a context value is private, and comes back in a message of its own."""
    mails = [f"customer-{n}@example.test" for n in range(count)]
    entry, ids = run_entry(0), {"threadId": "t", "runId": "r"}
    context = [{"description": "Customers", "value": json.dumps(mails)}]
    said = ({"type": "TEXT_MESSAGE_CHUNK", "messageId": f"m{n}", "delta": f"To {mail}"} for n, mail in enumerate(mails))
    events = [{"type": "RUN_STARTED", **ids}, *said, {"type": "RUN_FINISHED", **ids}]
    entry["request"]["postData"]["text"] = json.dumps({**ids, "messages": [], "context": context})
    entry["response"]["content"]["text"] = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
    return entry


def asset_entry():
    headers = [{"name": f"x-header-{n}", "value": "value"} for n in range(20)]
    return {
        "request": {"method": "GET", "url": "http://localhost/app.js", "headers": headers},
        "response": {"status": 200, "content": {"mimeType": "text/javascript", "text": 'say("hi");\n' * 650}},
    }


def measure(name, runs=0, assets=0, private=0):
    with TemporaryDirectory() as folder:
        har = Path(folder, "capture.har")
        # Written in pieces, since a child's peak memory starts at its parent's.
        entries = [json.dumps(run_entry(1000))] * runs + [json.dumps(asset_entry())] * assets
        entries += [json.dumps(private_entry(private))] if private else []
        with har.open("w") as file:
            file.write('{"log": {"entries": [{}')
            file.writelines(f",{entry}" for entry in entries)
            file.write("]}}")
        began = time.perf_counter()
        command = [sys.executable, "-m", "agui_fixture", "import", har, "-o", Path(folder, "case.yaml")]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        seconds, cpu = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
        if status:
            sys.exit(f"{name}: the import failed")
        peak = usage.ru_maxrss / (MB if sys.platform == "darwin" else 1024)
        size = har.stat().st_size / MB
    events = runs * 1004 + (private + 2 if private else 0)
    print(f"{name:20} {size:5.1f} MB {events:7} events {seconds:6.2f} s {cpu:6.2f} s CPU {peak:5.0f} MB peak")
    return cpu


if __name__ == "__main__":
    measure("one run", 1)
    measure("mostly unrelated", 5, assets=5200)
    small = measure("a tenth", 25)
    large = measure("mostly events", 247)
    print(f"Ten times the events take {large / small:.1f} times the CPU time, start-up included.")
    for count in (500, 5_000, 50_000):
        measure(f"{count} private texts", private=count)
